/* Help is the key table, and a legend. */
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

enum { HELP_WIDTH = 68, LABEL_WIDTH = 16, LEGEND_ROWS = 2 };

static int count_rows(void)
{
    int rows = 0;
    while (bindings[rows].action != ACTION_NONE)
        rows++;
    return rows + LEGEND_ROWS;
}

static void draw_legend(const struct canvas *list, int y)
{
    int x = canvas_text(list, 0, y, filled(HUE_ELEMENT), "(H1)");
    x = canvas_text(list, x, y, ink(HUE_PLAIN), " can run   ");
    x = canvas_text(list, x, y, bold(HUE_ELEMENT), "(H2)");
    x = canvas_text(list, x, y, ink(HUE_PLAIN), " asleep   ");
    x = canvas_text(list, x, y, bold(HUE_ELEMENT), "H3");
    canvas_text(list, x, y, ink(HUE_PLAIN), " returned   ● free permit   ○ taken");
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const int rows = count_rows();
    const struct canvas list =
        panel_frame(screen, panel, (struct point){ HELP_WIDTH, rows }, "Keys", "Esc close");
    int y = panel_scroll(&list, panel, panel->cursor, panel->cursor + list.height - 1, rows);
    panel->cursor = panel->top;
    for (const struct binding *row = bindings; row->action != ACTION_NONE; row++, y++) {
        canvas_text(&list, 0, y, bold(HUE_ACCENT), row->label);
        canvas_print(&list, LABEL_WIDTH, y, ink(HUE_PLAIN), "%s", row->help);
    }
    draw_legend(&list, y + 1);
}

/* A key that has just been looked up closes help and does its job. */
static bool key_pressed(struct app *app, int key)
{
    if (panel_move(&app->panel, key, count_rows()))
        return true;
    panel_close(&app->panel);
    return keys_lookup(key).action == ACTION_HELP;
}

const struct panel_kind help_panel = { .draw = draw, .key = key_pressed };
