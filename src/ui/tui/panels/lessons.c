/* The picker: the bundled lessons by chapter, and last a way to open a file. */
#include <string.h>

#include "base/memory.h"
#include "model/scenario/lessons.h"
#include "ui/tui/app.h"

enum { PICKER_WIDTH = 72, FOOTNOTE_ROWS = 3, STRATEGY_WIDTH = 20 };
enum { LOGO_WIDTH = 39, LOGO_ROWS = 4, LEAST_ROWS_FOR_LOGO = 22 };

static void load_lessons(struct app *app)
{
    struct panel *panel = &app->panel;
    const char *present = session_scenario(app->session)->origin;
    panel->lesson_count = (int)lesson_count();
    panel->lessons = (struct scenario **)memory_new(lesson_count(), sizeof(struct scenario *));
    for (int i = 0; i < panel->lesson_count; i++) {
        panel->lessons[i] = session_lesson((size_t)i);
        if (present && strcmp(panel->lessons[i]->origin, present) == 0)
            panel->cursor = i;
    }
}

static const char *chapter_of(const struct panel *panel, int index)
{
    if (index == panel->lesson_count)
        return "Your own";
    return panel->lessons[index]->chapter ? panel->lessons[index]->chapter : "Lessons";
}

static bool opens_chapter(const struct panel *panel, int index)
{
    return index == 0 || strcmp(chapter_of(panel, index), chapter_of(panel, index - 1)) != 0;
}

static int row_of(const struct panel *panel, int index)
{
    int row = index;
    for (int i = 0; i <= index; i++)
        row += opens_chapter(panel, i);
    return row;
}

static void draw_item(const struct canvas *list, int y, const struct panel *panel, int index)
{
    const bool chosen = index == panel->cursor;
    const struct style style = panel_row(list, y, chosen, ink(HUE_PLAIN));
    if (opens_chapter(panel, index))
        canvas_print(list, 0, y - 1, bold(HUE_ACCENT), "%s", chapter_of(panel, index));
    if (index == panel->lesson_count) {
        canvas_text(list, 6, y, style, "Open a scenario file…");
        return;
    }
    const struct scenario *lesson = panel->lessons[index];
    const int strategy_x = list->width - (list->width > 3 * STRATEGY_WIDTH ? STRATEGY_WIDTH : 0);
    const struct canvas name =
        canvas_part(list, (struct rect){ 0, 0, strategy_x - 1, list->height });
    canvas_print(list, 2, y, chosen ? style : ink(HUE_MUTED), "%2d", index + 1);
    canvas_print(&name, 6, y, style, "%s", lesson->name ? lesson->name : lesson->origin);
    canvas_text(list, strategy_x, y, chosen ? style : ink(HUE_MUTED), lesson->strategy);
}

/* Returns the room that is left under it for a panel of `rows`. */
static struct canvas draw_logo(const struct canvas *screen, int rows)
{
    if (screen->height < LEAST_ROWS_FOR_LOGO)
        return *screen;
    const int top = larger(0, (screen->height - rows - LOGO_ROWS) / 2);
    const int x = (screen->width - LOGO_WIDTH) / 2;
    canvas_text(screen, x, top, filled(HUE_ELEMENT), " H ");
    canvas_text(screen, x + 6, top, filled(HUE_ELEMENT), " H ");
    canvas_text(screen, x + 3, top + 1, bold(HUE_PLAIN), "╲ ╱");
    canvas_text(screen, x + 3, top + 2, filled(HUE_ELEMENT + 1), " O ");
    canvas_text(screen, x + 13, top, bold(HUE_PLAIN), "h2oviz");
    canvas_text(screen, x + 13, top + 1, ink(HUE_PLAIN), "Watch threads build water.");
    return canvas_part(screen, (struct rect){ 0, top + LOGO_ROWS, screen->width, rows });
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const int rows = row_of(panel, panel->lesson_count) + 1, row = row_of(panel, panel->cursor);
    const char *description = panel->cursor == panel->lesson_count
                                  ? "Type the path of a YAML scenario, such as a run saved with w."
                                  : panel->lessons[panel->cursor]->description;
    canvas_clear(screen, ink(HUE_PLAIN));
    const struct canvas below = draw_logo(screen, rows + FOOTNOTE_ROWS + 3);
    const struct canvas inside =
        panel_frame(&below, panel, (struct point){ PICKER_WIDTH, rows + FOOTNOTE_ROWS + 1 },
                    "Lessons", "↑↓ choose  Enter open  / file  Esc close  q quit");
    const struct canvas list =
        panel_footnote(&inside, FOOTNOTE_ROWS, description ? description : "");
    const int top =
        panel_scroll(&list, panel, row - opens_chapter(panel, panel->cursor), row, rows);
    for (int i = 0; i <= panel->lesson_count; i++)
        draw_item(&list, top + row_of(panel, i), panel, i);
}

static bool key_pressed(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    if (key == '/' || (key == '\n' && panel->cursor == panel->lesson_count))
        panel_open(app, &open_panel);
    else if (key != '\n')
        return panel_move(panel, key, panel->lesson_count + 1) || panel_keeps(key);
    else if (session_load(app->session, panel->lessons[panel->cursor]->origin, &panel->failure))
        app_begin_run(app, !app->start_paused);
    return true;
}

const struct panel_kind lessons_panel = { load_lessons, draw, key_pressed, false, NULL };
