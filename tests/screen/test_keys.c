/* Keys that move through a run, and what the screen then shows. */
#include <stdlib.h>

#include "support/scratch.h"
#include "support/terminal.h"

/* Tall enough for the whole source, whose scroll position depends on the way that a run came. */
static struct terminal *open_paused(void **state, const char *arrivals)
{
    struct terminal *terminal = terminal_launch(
        state,
        (struct launch){ .arguments = LIST("--arrivals", arrivals, "--paused", "--speed", "16"),
                         .columns = 120,
                         .rows = 100 });

    terminal_await(terminal, "paused(.|\n)*step 0 ─");
    return terminal;
}

/* With no delay between them, only a hold keeps the second note from replacing the first. */
static void a_scenario_plays_by_itself_and_each_note_shows(void **state)
{
    const struct terminal *unstarted = *state;
    scratch_write(
        unstarted->folder, "notes.yaml",
        "arrivals: HHHO\n"
        "delays: {arrival: 0, step: 0, bond: 0}\n"
        "notes: [{when: 1, note: First}, {when: 2, note: Second}, {when: 2, note: Third}]");
    struct terminal *terminal = LAUNCH(state, "notes.yaml");

    terminal_await(terminal, "playing(.|\n)*step 1 (.|\n)*First");
    terminal_await(terminal, "paused(.|\n)*step 2 (.|\n)*Second(.|\n)*1 of 2");
    terminal_press(terminal, "Space");
    terminal_await(terminal, "paused(.|\n)*step 2 (.|\n)*Third");
    terminal_press(terminal, "Space");
    terminal_await(terminal, "made 1");
    terminal_await(terminal, "is a leftover");
    terminal_await(terminal, "✓ two H and one O");
    terminal_quit(terminal);
}

static void a_malformed_triple_pauses_the_run_and_shows_in_red(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--strategy", "no-gates", "--arrivals", "HHHOOOHHH", "--speed", "16");

    terminal_await(terminal, "paused");
    terminal_await(terminal, "HHH ✗ malformed");
    terminal_await(terminal, "✗ not two H and one O");
    terminal_await(terminal, "(three|3) H");
    assert_no_match(terminal->screen, "made [1-9]");
    /* Red, as ink or as a background, and no other colour before the word. */
    assert_matches(terminal_styled(terminal), "\033\\[([349]1|[34]8;5;(1|9|124|160|196|203))m"
                                              "(\033\\[[0-9]m|[^\033])*malformed");

    terminal_press(terminal, "End");
    terminal_await(terminal, "At rest");
    terminal_await(terminal, "malformed");
    terminal_quit(terminal);
}

static void space_plays_and_pauses(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--arrivals", "HHO", "--repeat", "forever", "--paused");

    terminal_await(terminal, "paused(.|\n)*step 0 ");
    terminal_press(terminal, "Space");
    terminal_await(terminal, "playing(.|\n)*step [1-9]");
    terminal_press(terminal, "Space");
    terminal_await(terminal, "paused");
    terminal_press(terminal, "+");
    terminal_await(terminal, " 2×");
    terminal_press(terminal, "- -");
    terminal_await(terminal, " 0.5×");
    terminal_quit(terminal);
}

static void keys_step_through_the_arrivals(void **state)
{
    struct terminal *terminal = open_paused(state, "OHHO");

    terminal_press(terminal, "n");
    terminal_await(terminal, "▸ O1 waits");
    terminal_press(terminal, "Enter");
    terminal_await(terminal, "▸ H1 waits");
    terminal_press(terminal, "p");
    terminal_await(terminal, "▸ O1 waits");
    terminal_press(terminal, "p");
    terminal_await(terminal, "step 0 ");
    terminal_quit(terminal);
}

static void stepping_back_gives_the_screen_that_stepping_forward_gave(void **state)
{
    enum { STOPS = 3, STEPS_BETWEEN = 7, STEPS_PAST = 5 };
    struct terminal *direct = open_paused(state, "HHHO");
    void *other_state;

    terminal_setup(&other_state);
    struct terminal *wandering = open_paused(&other_state, "HHHO");
    struct terminal *both[] = { direct, wandering };

    /* The screen counts the steps back, so both record them all first. */
    for (size_t i = 0; i < ARRAY_LEN(both); i++) {
        terminal_press(both[i], "End");
        terminal_await(both[i], "H3 is a leftover");
        terminal_press(both[i], "Home");
        terminal_await(both[i], "step 0 .[1-9]");
    }
    for (int stop = 1; stop <= STOPS; stop++) {
        char *here = test_format("step %d ", stop * STEPS_BETWEEN);
        char *past = test_format("step %d ", stop * STEPS_BETWEEN + STEPS_PAST);

        terminal_repeat(direct, "Right", STEPS_BETWEEN);
        terminal_repeat(wandering, "Right", STEPS_BETWEEN + STEPS_PAST);
        terminal_await(wandering, past);
        terminal_repeat(wandering, "Left", STEPS_PAST);
        terminal_await(direct, here);
        terminal_await_same(direct, wandering);
        free(here);
        free(past);
    }
    terminal_quit(direct);
    terminal_quit(wandering);
    terminal_teardown(&other_state);
}

static void keys_fill_a_sandbox(void **state)
{
    struct terminal *terminal = LAUNCH(state, "sandbox", "--speed", "16");

    terminal_await(terminal, "no triple yet");
    terminal_press(terminal, "h");
    terminal_await(terminal, "│ H1 │");
    terminal_press(terminal, "o");
    terminal_await(terminal, "│ O1 │");
    terminal_press(terminal, "h");
    terminal_await(terminal, "made 1");
    terminal_press(terminal, "2 2 1 1");
    terminal_await(terminal, "made 2");
    terminal_await(terminal, "O[0-9] is a leftover");
    terminal_press(terminal, "3");
    terminal_await(terminal, "No such element");
    terminal_quit(terminal);
}

static void acting_in_the_past_branches_the_run(void **state)
{
    struct terminal *terminal = LAUNCH(state, "sandbox", "--paused", "--speed", "16");

    terminal_await(terminal, "no triple yet");
    terminal_press(terminal, "h h h");
    terminal_await(terminal, "H3 waits at the H gate");
    terminal_press(terminal, "p o");
    terminal_await(terminal, "made 1");
    terminal_await_gone(terminal, "H3");
    terminal_quit(terminal);
}

static void one_thread_can_be_stepped_alone(void **state)
{
    struct terminal *terminal = open_paused(state, "HHO");

    terminal_press(terminal, "Right Tab .");
    terminal_await(terminal, "step 2 ─");
    terminal_await(terminal, "H1 takes an H permit");
    terminal_quit(terminal);
}

static void a_long_queue_collapses_to_a_count(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--arrivals", "H", "--repeat", "40", "--speed", "256");

    terminal_await(terminal, "37 more are leftovers");
    terminal_await(terminal, "\\+3[0-9] .*H3.*○ ○");
    terminal_quit(terminal);
}

static void restart_goes_back_to_the_beginning(void **state)
{
    struct terminal *terminal = open_paused(state, "HHO");

    terminal_press(terminal, "n n n");
    terminal_await(terminal, "made 1");
    terminal_press(terminal, "r");
    terminal_await(terminal, "step 0 ─");
    terminal_await(terminal, "no triple yet");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_scenario_plays_by_itself_and_each_note_shows),
        TERMINAL_TEST(a_malformed_triple_pauses_the_run_and_shows_in_red),
        TERMINAL_TEST(space_plays_and_pauses),
        TERMINAL_TEST(keys_step_through_the_arrivals),
        TERMINAL_TEST(stepping_back_gives_the_screen_that_stepping_forward_gave),
        TERMINAL_TEST(keys_fill_a_sandbox),
        TERMINAL_TEST(acting_in_the_past_branches_the_run),
        TERMINAL_TEST(one_thread_can_be_stepped_alone),
        TERMINAL_TEST(a_long_queue_collapses_to_a_count),
        TERMINAL_TEST(restart_goes_back_to_the_beginning),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
