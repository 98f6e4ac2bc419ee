/* The menu that replays the same arrivals under another strategy. */
#include <string.h>

#include "ui/tui/app.h"

enum { MENU_WIDTH = 100, MARK_X = 23, SUMMARY_X = 33, FOOTNOTE_ROWS = 2 };

static void open_at_present(struct app *app)
{
    for (int i = session_choice_count(app->session) - 1; i >= 0; i--)
        if (strcmp(session_choice(app->session, i).name, session_source(app->session).strategy) ==
            0)
            app->panel.cursor = i;
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const int count = session_choice_count(app->session);
    const struct canvas inside =
        panel_frame(screen, panel, (struct point){ MENU_WIDTH, count + FOOTNOTE_ROWS + 1 },
                    "Same arrivals, another strategy", "↑↓ choose  Enter run  Esc close");
    const struct canvas list =
        panel_footnote(&inside, FOOTNOTE_ROWS, session_choice(app->session, panel->cursor).summary);
    int y = panel_scroll(&list, panel, panel->cursor, panel->cursor, count);
    for (int i = 0; i < count; i++, y++) {
        const struct session_choice choice = session_choice(app->session, i);
        const bool chosen = i == panel->cursor;
        const struct style style =
            panel_row(&list, y, chosen, choice.able ? bold(HUE_PLAIN) : ink(HUE_MUTED));
        canvas_text(&list, 2, y, style, choice.name);
        if (!choice.own)
            canvas_text(&list, MARK_X, y, chosen ? style : ink(choice.correct ? HUE_GOOD : HUE_BAD),
                        choice.correct ? "✓ correct" : "✗ broken");
        canvas_print(&list, SUMMARY_X, y, chosen ? style : ink(HUE_MUTED), " %s",
                     choice.able ? choice.summary : "cannot form these groups");
    }
}

static bool key_pressed(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    if (key != '\n')
        return panel_move(panel, key, session_choice_count(app->session)) || panel_keeps(key);
    if (session_switch_strategy(app->session, session_choice(app->session, panel->cursor).name,
                                &panel->failure))
        app_begin_run(app, app->player.playing);
    return true;
}

const struct panel_kind strategies_panel = { open_at_present, draw, key_pressed, false, NULL };
