#include "ui/tui/panels/panel.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "engine/verify/verification.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

enum { LEAST_MARGIN = 10, ROWS_UNDER_LIVE = 7 };

void panel_close(struct panel *panel)
{
    for (int i = 0; i < panel->lesson_count; i++) {
        scenario_free(panel->lessons[i].scenario);
        free(panel->lessons[i].failure);
    }
    free(panel->lessons);
    free(panel->completions);
    verification_free(panel->verification);
    *panel = (struct panel){ 0 };
}

void panel_open(struct app *app, const struct panel_kind *kind)
{
    const bool same = app->panel.kind == kind;
    panel_close(&app->panel);
    if (same)
        return;
    app->panel.kind = kind;
    if (kind->open)
        kind->open(app);
}

bool panel_key(struct app *app, int key)
{
    *app->panel.failure.text = '\0';
    if (key != KEY_ESCAPE)
        return app->panel.kind->key(app, key);
    panel_close(&app->panel);
    return true;
}

bool panel_keeps(int key)
{
    return keys_lookup(key).action != ACTION_QUIT;
}

/* The key that a hint such as "Esc close" begins with; KEY_NONE if it names several. */
static int hinted_key(const char *hint)
{
    if (text_starts_with(hint, "Enter "))
        return '\n';
    if (text_starts_with(hint, "Esc "))
        return KEY_ESCAPE;
    if (text_starts_with(hint, "Tab "))
        return '\t';
    return hint[1] == ' ' ? hint[0] : KEY_NONE;
}

/* Two spaces part one hint from the next. Each can be clicked. */
static void draw_hints(const struct canvas *edges, int y, const char *hints)
{
    int x = larger(0, edges->width - text_width(hints) - 2);
    canvas_print(edges, x++, y, ink(HUE_PLAIN), " %s ", hints);
    while (*hints) {
        const char *gap = strstr(hints, "  ");
        const int length = gap ? (int)(gap - hints) : (int)strlen(hints);
        const int width = text_width(text_format("%.*s", length, hints).text);
        if (hinted_key(hints) != KEY_NONE)
            canvas_target(edges, (struct rect){ x, y, width, 1 },
                          (struct target){ .kind = TARGET_KEY, .value = hinted_key(hints) });
        x += width + 2;
        hints += length + (gap ? 2 : 0);
    }
}

struct canvas panel_frame(const struct canvas *screen, const struct panel *panel,
                          struct point inner, const char *title, const char *hint)
{
    /* A sliver of the panes at each side would be only clutter. */
    const int width = inner.x + 4 + 2 * LEAST_MARGIN > screen->width ? screen->width : inner.x + 4;
    const struct text_line failure = text_sentence(panel->failure.text);
    const int failure_rows = text_rows(failure.text, width - 4);
    const int height = smaller(inner.y + 2 + failure_rows, screen->height);
    const int spare = screen->height - height;
    const struct rect rect =
        panel->kind->live ? (struct rect){ 0, larger(0, spare - ROWS_UNDER_LIVE), width, height }
                          : (struct rect){ (screen->width - width) / 2, spare / 2, width, height };
    const struct canvas box = canvas_part(screen, rect);
    const int margin = rect.x > 0;
    canvas_cover(screen, (struct rect){ rect.x - margin, rect.y, width + 2 * margin, height });
    canvas_box(screen, rect, bold(HUE_ACCENT));

    const struct canvas edges = canvas_inset(&box, 2, 0);
    canvas_print(&edges, 0, 0, filled(HUE_ACCENT), " %s ", title);
    canvas_target(screen, rect, (struct target){ .kind = TARGET_PANEL });
    draw_hints(&edges, height - 1, hint);

    struct canvas inside = canvas_inset(&box, 2, 1);
    const int rows = larger(1, inside.height - failure_rows);
    canvas_paragraph(&inside, 0, rows, bold(HUE_BAD), failure.text);
    inside.height = rows;
    return inside;
}

bool panel_move(struct panel *panel, int key, int count)
{
    const int page = larger(1, panel->page - 1);
    const struct {
        int key, distance;
    } moves[] = {
        { SPECIAL(KEY_UP), -1 },
        { SPECIAL(KEY_DOWN), 1 },
        { 'k', -1 },
        { 'j', 1 },
        { SPECIAL(KEY_PPAGE), -page },
        { SPECIAL(KEY_NPAGE), page },
        { SPECIAL(KEY_HOME), -count },
        { SPECIAL(KEY_END), count },
    };
    for (size_t i = 0; i < sizeof moves / sizeof *moves; i++) {
        if (moves[i].key == key) {
            panel->cursor = clamp(panel->cursor + moves[i].distance, 0, count - 1);
            return true;
        }
    }
    return false;
}

int panel_scroll(const struct canvas *list, struct panel *panel, int first, int last, int total)
{
    panel->page = list->height;
    panel->top = clamp(clamp(panel->top, last + 1 - list->height, first), 0, total - list->height);
    struct canvas margin = *list;
    margin.width++;
    if (panel->top > 0)
        canvas_text(&margin, list->width, 0, bold(HUE_ACCENT), "↑");
    if (panel->top + list->height < total)
        canvas_text(&margin, list->width, list->height - 1, bold(HUE_ACCENT), "↓");
    return -panel->top;
}

struct style panel_row(const struct canvas *list, int y, bool chosen, struct style usual)
{
    if (!chosen || y < 0)
        return usual;
    canvas_fill(list, (struct rect){ 0, y, list->width, 1 }, filled(HUE_ACCENT), " ");
    canvas_text(list, 0, y, filled(HUE_ACCENT), "▶");
    return filled(HUE_ACCENT);
}

void panel_item(const struct canvas *list, int y, int index)
{
    canvas_target(list, (struct rect){ 0, y, list->width, 1 },
                  (struct target){ .kind = TARGET_ITEM, .value = index });
}

struct canvas panel_footnote(const struct canvas *inside, int rows, const char *text)
{
    const int rule = inside->height - rows - 1;
    canvas_fill(inside, (struct rect){ 0, rule, inside->width, 1 }, ink(HUE_MUTED), "─");
    canvas_paragraph(inside, 0, rule + 1, ink(HUE_PLAIN), text);
    return canvas_part(inside, (struct rect){ 0, 0, inside->width, rule });
}
