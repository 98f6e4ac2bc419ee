/* Help has two pages: the key table, and the glossary with the marks of the screen. */
#include "base/memory.h"
#include "model/scenario/glossary.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

enum { HELP_WIDTH = 76, LABEL_WIDTH = 16 };

static const struct panel_kind glossary_panel;

/* Returns the row after. */
static int draw_entry(const struct canvas *list, int y, const char *label, const char *text)
{
    canvas_text(list, 0, y, bold(HUE_ACCENT), label);
    const int x = larger(LABEL_WIDTH, text_width(label) + 1);
    canvas_paragraph(list, x, y, ink(HUE_PLAIN), text);
    return y + text_rows(text, list->width - x);
}

static int draw_keys(const struct canvas *list, int y)
{
    for (const struct binding *row = bindings; row->action != ACTION_NONE; row++) {
        if (row->keys[1] == KEY_NONE && row->action != ACTION_QUIT)
            canvas_target(list, (struct rect){ 0, y, list->width, 1 },
                          (struct target){ .kind = TARGET_KEY, .value = row->keys[0] });
        y = draw_entry(list, y, row->label, row->help);
    }
    return draw_entry(list, y, "Mouse", "Click a key, a thread or a row; the wheel scrolls");
}

static int draw_terms(const struct canvas *list, int y)
{
    static const char *const marks[][2] = {
        { "A solid box", "A thread that can take a step" },
        { "A thin box", "With zz, a thread asleep; without, one that has ended" },
        { "H1z  H1!", "Where boxes do not fit: asleep, and just woken" },
        { "A dashed box", "An empty place" },
        { "●  ○", "A permit, and the place of one that has been taken" },
        { "+2 ▶H1", "By the code: H1 moved last, and two more are at that line" },
        { "✓  ✗  ·  !", "A rule: kept, broken, not judged yet, broken but not asked" },
        { "At rest", "No thread can move, and no more atoms are due" },
        { "1×", "The speed of the show" },
    };
    for (size_t i = 0; i < ARRAY_LEN(marks); i++)
        y = draw_entry(list, y, marks[i][0], marks[i][1]);
    y++;
    for (size_t i = 0; glossary_at(i); i++)
        y = draw_entry(list, y, glossary_at(i)->name, glossary_at(i)->meaning);
    return y;
}

/* The panel's cursor is the top row. A canvas of no height counts the rows. */
static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const bool keys = panel->kind == &help_panel;
    int (*const draw_page)(const struct canvas *, int) = keys ? draw_keys : draw_terms;
    const struct canvas ruler =
        canvas_part(screen, (struct rect){ 0, 0, smaller(HELP_WIDTH, screen->width - 4), 0 });
    const struct canvas list =
        panel_frame(screen, panel, (struct point){ HELP_WIDTH, draw_page(&ruler, 0) },
                    keys ? "Keys" : "Glossary",
                    keys ? "Tab glossary  ↑↓ scroll  Esc close" : "Tab keys  ↑↓ scroll  Esc close");
    const struct canvas measure = canvas_part(&list, (struct rect){ 0, 0, list.width, 0 });
    draw_page(&list, panel_scroll(&list, panel, panel->cursor, panel->cursor + list.height - 1,
                                  draw_page(&measure, 0)));
    panel->cursor = panel->top;
}

/* A key that has just been looked up closes help and does its job. */
static bool key_pressed(struct app *app, int key)
{
    enum { BEYOND_ANY_PAGE = 1000 }; /* drawing brings the cursor back in range */
    if (panel_move(&app->panel, key, BEYOND_ANY_PAGE))
        return true;
    if (key == '\t' || key == SPECIAL(KEY_BTAB)) {
        panel_open(app, app->panel.kind == &help_panel ? &glossary_panel : &help_panel);
        return true;
    }
    panel_close(&app->panel);
    return keys_lookup(key).action == ACTION_HELP;
}

const struct panel_kind help_panel = { .draw = draw, .key = key_pressed };
static const struct panel_kind glossary_panel = { .draw = draw, .key = key_pressed };
