/* The panels that open over a run. */
#include "support/command.h"
#include "support/scratch.h"
#include "support/terminal.h"

static void help_lists_the_keys(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused");
    const char *const openers[] = { "?", "F1" };

    terminal_await(terminal, "\\? help");
    for (size_t i = 0; i < ARRAY_LEN(openers); i++) {
        terminal_press(terminal, openers[i]);
        terminal_await(terminal, "Space +Play or pause");
        terminal_await(terminal, "Enter +Next arrival");
        terminal_press(terminal, "End");
        terminal_await(terminal, "q  +Quit");
        terminal_press(terminal, "Escape");
        terminal_await_gone(terminal, "Esc close");
    }
    terminal_quit(terminal);
}

static void a_delay_changes_while_the_run_plays(void **state)
{
    /* The second atom would take far longer than the deadline to come. */
    const struct terminal *unstarted = *state;
    scratch_write(unstarted->folder, "slow.yaml",
                  "{arrivals: HHO, delays: {arrival: 600s, step: 1ms, bond: 2ms}}");
    struct terminal *terminal = LAUNCH(state, "slow.yaml");

    terminal_await(terminal, "H1 waits");
    terminal_press(terminal, "d");
    terminal_await(terminal, "arrival.* 600s");
    terminal_await(terminal, "bond.* 2ms");
    terminal_repeat(terminal, "Left", 30);
    terminal_await(terminal, "arrival.* 0ms");
    terminal_await(terminal, "made 1");
    terminal_press(terminal, "Down Down Right");
    terminal_await(terminal, "bond.* [1-9][0-9]+ms");
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "jitter");
    terminal_quit(terminal);
}

static void with_no_scenario_a_picker_offers_the_lessons(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--paused");

    terminal_await(terminal, "Enter open");
    terminal_press(terminal, "Down Enter");
    terminal_await_gone(terminal, "Enter open");
    terminal_await(terminal, "^╭ 2/");
    terminal_press(terminal, "l");
    terminal_await(terminal, "Enter open");
    terminal_press(terminal, "Home Enter");
    terminal_await(terminal, "^╭ 1/");
    terminal_quit(terminal);
}

static void a_bad_file_is_named_and_the_run_survives(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHHO", "--paused");

    scratch_write(terminal->folder, "b", "arivals: HHO\n");
    terminal_await(terminal, "step 0 ");
    terminal_press(terminal, "l / b Enter");
    terminal_await(terminal, "b:1:1: .*arivals");
    terminal_press(terminal, "Escape");
    terminal_await_gone(terminal, "File:");
    terminal_press(terminal, "Right");
    terminal_await(terminal, "H1 arrives");
    terminal_quit(terminal);
}

static void the_same_arrivals_run_under_another_strategy(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--strategy", "no-gates", "--arrivals", "HHHO", "--speed", "16");

    terminal_await(terminal, "malformed");
    terminal_press(terminal, "s Home");
    terminal_await(terminal, "monitor .*correct");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, "barrier\\.c");
    terminal_press(terminal, "End");
    terminal_await(terminal, "made 1");
    terminal_await_gone(terminal, "malformed");
    terminal_quit(terminal);
}

static void a_run_made_by_key_is_saved_and_replays(void **state)
{
    struct terminal *terminal = LAUNCH(state, "sandbox", "--paused", "--speed", "16");

    terminal_await(terminal, "no triple yet");
    terminal_press(terminal, "o o h h w Enter");
    terminal_await(terminal, "Saved run\\.yaml");
    terminal_press(terminal, "w Enter");
    terminal_await(terminal, "Overwrite it\\?");
    terminal_press(terminal, "y");
    terminal_await_gone(terminal, "Overwrite it\\?");
    terminal_quit(terminal);

    struct outcome replay = command_run(
        (struct command){ .arguments = LIST("run", "run.yaml"), .folder = terminal->folder });
    assert_status(replay, STATUS_PASS);
    assert_matches(replay.out, "1 molecule.*leftover.*1 O");
    outcome_free(replay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(help_lists_the_keys),
        TERMINAL_TEST(a_delay_changes_while_the_run_plays),
        TERMINAL_TEST(with_no_scenario_a_picker_offers_the_lessons),
        TERMINAL_TEST(a_bad_file_is_named_and_the_run_survives),
        TERMINAL_TEST(the_same_arrivals_run_under_another_strategy),
        TERMINAL_TEST(a_run_made_by_key_is_saved_and_replays),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
