/* Every mode survives a terminal that changes size. */
#include "support/terminal.h"

#define TEXT_BELOW_ROW_20 "^(.*\n){20}.+"

static void assert_survives_resizing(struct terminal *terminal, const char *shown)
{
    terminal_await(terminal, shown);
    terminal_resize(terminal, 30, 4);
    terminal_await(terminal, "too small");
    terminal_resize(terminal, 44, 11);
    terminal_await_gone(terminal, "too small");
    terminal_resize(terminal, 150, 45);
    terminal_await(terminal, TEXT_BELOW_ROW_20);
    terminal_await(terminal, shown);
}

static void a_paused_run_keeps_its_place(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused", "--speed", "16");

    terminal_await(terminal, "step 0 ");
    terminal_press(terminal, "n n n");
    assert_survives_resizing(terminal, "H3 waits at the H gate");
    terminal_await(terminal, "struct water \\{");
    terminal_resize(terminal, 1, 1);
    terminal_resize(terminal, 80, 24);
    terminal_await(terminal, "│ H3 │.*○ ○");
    terminal_await_gone(terminal, "struct water \\{");
    terminal_quit(terminal);
}

static void a_playing_run_plays_on(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--arrivals", "HHO", "--repeat", "forever", "--speed", "16");

    assert_survives_resizing(terminal, "playing");
    terminal_await(terminal, "made [1-9]");
    terminal_quit(terminal);
}

static void every_panel_stays_open(void **state)
{
    static const struct {
        const char *keys, *shown;
    } panels[] = {
        { "?", "Play or pause" },    { "d", "jitter" },          { "l", "Enter open" },
        { "s", "another strategy" }, { "w a b c", "File: abc" },
    };
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused");

    terminal_await(terminal, "paused");
    for (size_t i = 0; i < ARRAY_LEN(panels); i++) {
        terminal_press(terminal, panels[i].keys);
        assert_survives_resizing(terminal, panels[i].shown);
        terminal_press(terminal, "Escape");
        terminal_await_gone(terminal, panels[i].shown);
    }
    terminal_quit(terminal);
}

static void exported_sizes_do_not_freeze_the_screen(void **state)
{
    struct terminal *terminal =
        terminal_launch(state, (struct launch){ .arguments = LIST("--arrivals", "HHHO", "--paused"),
                                                .environment = LIST("COLUMNS=80", "LINES=24"),
                                                .columns = 30,
                                                .rows = 4 });

    terminal_await(terminal, "too small");
    terminal_resize(terminal, 150, 45);
    terminal_await(terminal, "struct water \\{");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_paused_run_keeps_its_place),
        TERMINAL_TEST(a_playing_run_plays_on),
        TERMINAL_TEST(every_panel_stays_open),
        TERMINAL_TEST(exported_sizes_do_not_freeze_the_screen),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
