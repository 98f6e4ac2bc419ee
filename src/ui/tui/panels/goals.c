/* The menu that makes a challenge of whatever is on show. */
#include "ui/tui/app.h"
#include "ui/tui/panes/rule_words.h"

enum { MENU_WIDTH = 72, WORDS_X = 15 };

/* The rules that this run can break, and last RULE_COUNT for no goal. Returns how many. */
static int list_goals(const struct app *app, enum rule goals[RULE_COUNT + 1])
{
    const rule_set checked =
        validator_config(scene_validator(session_scene(app->session)))->checked;
    int count = 0;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        if (checked & RULE_BIT(rule))
            goals[count++] = rule;
    if (session_is_challenge(app->session))
        goals[count++] = RULE_COUNT;
    return count;
}

static void draw(const struct canvas *screen, struct app *app)
{
    struct panel *panel = &app->panel;
    enum rule goals[RULE_COUNT + 1];
    const int count = list_goals(app, goals);
    const struct canvas list =
        panel_frame(screen, panel, (struct point){ MENU_WIDTH, count },
                    "Be the scheduler, and try to…", "↑↓ choose  Enter play  Esc close");
    int y = panel_scroll(&list, panel, panel->cursor, panel->cursor, count);
    for (int i = 0; i < count; i++, y++) {
        const struct style style = panel_row(&list, y, i == panel->cursor, ink(HUE_PLAIN));
        const bool none = goals[i] == RULE_COUNT;
        panel_item(&list, y, i);
        canvas_text(&list, 2, y, i == panel->cursor ? style : bold(HUE_PLAIN),
                    none ? "no goal" : rule_names[goals[i]]);
        canvas_print(&list, WORDS_X, y, style, "%s",
                     none ? "just watch it run"
                          : rule_goal(session_scene(app->session), goals[i]).text);
    }
}

static bool key_pressed(struct app *app, int key)
{
    struct panel *panel = &app->panel;
    enum rule goals[RULE_COUNT + 1];
    const int count = list_goals(app, goals);
    if (key != '\n')
        return panel_move(panel, key, count) || panel_keeps(key);
    if (session_set_goal(app->session, goals[panel->cursor], &panel->failure))
        app_begin_run(app, false);
    return true;
}

const struct panel_kind goals_panel = { .draw = draw, .key = key_pressed };
