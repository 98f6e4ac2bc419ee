/* The menus that replay the same arrivals under another strategy, or beside one. */
#include <string.h>

#include "ui/tui/app.h"

enum { MENU_WIDTH = 100, MARK_X = 23, SUMMARY_X = 33, FOOTNOTE_ROWS = 2 };

static bool compares(const struct app *app)
{
    return app->panel.kind == &compare_panel;
}

/* Before the strategies, the compare menu has no second at all, and then --compare's file. */
static int extra_count(const struct app *app)
{
    return compares(app) ? 1 + (session_compared_path(app->session) != NULL) : 0;
}

static int item_count(const struct app *app)
{
    return extra_count(app) + session_choice_count(app->session);
}

static struct session_choice item_at(const struct app *app, int index)
{
    if (index >= extra_count(app))
        return session_choice(app->session, index - extra_count(app));
    return (struct session_choice){
        .name = index ? session_compared_path(app->session) : "nothing",
        .summary = index ? "The file that --compare named" : "One strategy, alone",
        .own = true,
        .able = true,
    };
}

static void open_at_present(struct app *app)
{
    const struct session *second = compares(app) ? session_second(app->session) : NULL;
    const char *present = session_source(second ? second : app->session).strategy;
    for (int i = item_count(app) - 1; i >= 0; i--)
        if (strcmp(basename(item_at(app, i).name), present) == 0)
            app->panel.cursor = i;
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    const int count = item_count(app);
    const struct text_line title =
        compares(app) ? text_format("Compare %s with…", session_source(app->session).strategy)
                      : text_format("Same arrivals, another strategy");
    const struct canvas inside =
        panel_frame(screen, panel, (struct point){ MENU_WIDTH, count + FOOTNOTE_ROWS + 1 },
                    title.text, "↑↓ choose  Enter run  Esc close");
    const struct canvas list =
        panel_footnote(&inside, FOOTNOTE_ROWS, item_at(app, panel->cursor).summary);
    int y = panel_scroll(&list, panel, panel->cursor, panel->cursor, count);
    for (int i = 0; i < count; i++, y++) {
        const struct session_choice choice = item_at(app, i);
        const bool chosen = i == panel->cursor;
        const struct style style =
            panel_row(&list, y, chosen, choice.able ? bold(HUE_PLAIN) : ink(HUE_MUTED));
        panel_item(&list, y, i);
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
        return panel_move(panel, key, item_count(app)) || panel_keeps(key);
    const char *name = item_at(app, panel->cursor).name;
    if (compares(app) ? session_compare(app->session, panel->cursor ? name : NULL, &panel->failure)
                      : session_switch_strategy(app->session, name, &panel->failure))
        app_begin_run(app, app->player.playing);
    return true;
}

const struct panel_kind strategies_panel = { .open = open_at_present,
                                             .draw = draw,
                                             .key = key_pressed };
const struct panel_kind compare_panel = { .open = open_at_present,
                                          .draw = draw,
                                          .key = key_pressed };
