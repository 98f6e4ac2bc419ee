/* The picture tells the truth for each kind of design, group and run. */
#include <stdlib.h>

#include "support/terminal.h"

#define PAUSED(state, ...) LAUNCH(state, __VA_ARGS__, "--paused", "--speed", "64")

/* Press the keys, see every pattern in turn, and quit. */
static void assert_shows(struct terminal *terminal, const char *keys, const char *const *patterns)
{
    terminal_await(terminal, "paused");
    terminal_press(terminal, keys);
    for (; *patterns; patterns++)
        terminal_await(terminal, *patterns);
    terminal_quit(terminal);
}

static void a_monitor_shows_its_counters_and_sleepers(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "monitor", "--arrivals", "HHH"), "End",
                 LIST("lock: free(.|\n)*waiting H=3 O=0(.|\n)*bonding = 0",
                      "asleep on news.*\n.*\n.*│ H3 │ │ H2 │ │ H1 │"));
}

static void a_lock_names_its_holder(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "eager", "--arrivals", "H"), "Right Right",
                 LIST("lock: held by H1", "in\\[H\\] = 1", "│ +H1 +in\\[O\\] = 0"));
}

static void a_baton_issues_permits_that_nobody_held(void **state)
{
    struct terminal *terminal = PAUSED(state, "--strategy", "baton", "--arrivals", "HHO");

    terminal_await(terminal, "paused");
    terminal_repeat(terminal, "Right", 12);
    terminal_await(terminal, "O1 issues an H permit and wakes H2");
    assert_no_match(terminal->screen, "gives back");
    terminal_quit(terminal);
}

static void a_whole_program_shows_only_its_own_primitives(void **state)
{
    char *solution = realpath("tests/solutions/ok_set_up_in_main.c", NULL);
    REQUIRE(solution);
    struct terminal *terminal = PAUSED(state, "--strategy", solution, "--arrivals", "H");

    terminal_await(terminal, "paused");
    terminal_press(terminal, "End");
    terminal_await(terminal, "molecule 1(.|\n)*asleep on desk->c");
    assert_no_match(terminal->screen, "line 0|│ T1 │");
    terminal_quit(terminal);
    free(solution);
}

static void the_worker_takes_atoms_off_the_queue(void **state)
{
    struct terminal *terminal = PAUSED(state, "--strategy", "worker", "--arrivals", "HHHO");

    terminal_await(terminal, "paused");
    terminal_press(terminal, "n n n");
    terminal_await(terminal, "returned(.|\n)*\\+1 │H2│ │H1│(.|\n)*asleep on work(.|\n)*│ T1 │");
    terminal_press(terminal, "n");
    terminal_await(terminal, "H3 is a leftover");
    terminal_repeat(terminal, "Left", 9);
    terminal_await(terminal, "queued\\[H\\] = 1");
    terminal_await(terminal, "lock: held by T1");
    terminal_quit(terminal);
}

static void fifo_tells_each_atom_its_place(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "fifo", "--arrivals", "HHH"), "End",
                 LIST("H3 waits .*number 3 in the H queue", "queued H=3"));
}

static void an_overlap_names_the_slow_atoms(void **state)
{
    struct terminal *terminal = PAUSED(state, "overlap");

    terminal_await(terminal, "paused");
    terminal_press(terminal, "End");
    terminal_await(terminal, "made 2");
    terminal_repeat(terminal, "Left", 6);
    terminal_await(terminal, "still bonding +H1");
    terminal_quit(terminal);
}

static void a_hang_says_who_is_stuck_where(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "never-posts", "--arrivals", "HHO"), "End",
                 LIST("H2 and O1 are stuck at \"turn\"", "│ O1 │ │ H2 │.*\n.*stuck +stuck"));
}

static void glucose_fits_the_projector(void **state)
{
    assert_shows(PAUSED(state, "--molecule", "C6H12O6", "--arrivals", "CCCCCCHHHHHHHHHHHHHOOO"),
                 "End", LIST("21 of 24", "H13z *→ *┤ *0●", "O gate", "^╰(─)+╯$"));
}

static void the_river_crossing_has_its_words_and_its_leader(void **state)
{
    assert_shows(PAUSED(state, "river-crossing"), "End",
                 LIST("crossing 2 ✓", "H5 rows", "H hacker +S serf", "~~~~~~"));
}

static void a_starved_atom_shows_its_wait_and_overtakes(void **state)
{
    assert_shows(PAUSED(state, "starvation"), "End", LIST("H3.*(overtaken|×)"));
}

static void shutdown_leaves_nobody_at_the_barrier(void **state)
{
    struct terminal *terminal = PAUSED(state, "--arrivals", "HHO", "--repeat", "forever");

    terminal_await(terminal, "paused");
    terminal_press(terminal, "n");
    terminal_await(terminal, "barrier: 1 of 3");
    terminal_press(terminal, "x");
    terminal_await(terminal, "Every thread has ended");
    terminal_await(terminal, "┤ +├(.|\n)*cancelled: 1 H");
    assert_no_match(terminal->screen, "nobody is left over");
    terminal_await(terminal, "^╭ Arrivals HHO for ever ");
    terminal_await(terminal, "p back.*l lessons");
    assert_no_match(terminal->screen, "Space");
    terminal_press(terminal, "h");
    terminal_await(terminal, "The run has been shut down; restart it, or step back\\.");
    terminal_quit(terminal);
}

static void stepping_back_shows_the_same_source_lines(void **state)
{
    struct terminal *terminal = PAUSED(state, "--strategy", "eager", "--arrivals", "HHO");

    terminal_await(terminal, "int e = me->element(.|\n)*step 0 ─");
    terminal_press(terminal, "End");
    terminal_await(terminal, "mutex_unlock");
    terminal_press(terminal, "Home");
    terminal_await(terminal, "int e = me->element(.|\n)*step 0 ");
    terminal_quit(terminal);
}

static void an_empty_picture_shows_where_the_last_thread_left(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "eager", "--arrivals", "HHO"), "End",
                 LIST("nobody is left over", "mutex_unlock"));
}

static void fifo_turns_its_queue_away(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "fifo", "--arrivals", "HHO", "--repeat", "forever"),
                 "n n x", LIST("is turned away without bonding", "cancelled: 2 H"));
}

static void a_long_queue_is_a_count(void **state)
{
    assert_shows(PAUSED(state, "--strategy", "monitor", "--arrivals", "H", "--repeat", "200"),
                 "End", LIST("\\+19[0-9] .*│ H1 │", "waiting H=200"));
}

static void a_paused_free_run_starts_when_played(void **state)
{
    assert_shows(PAUSED(state, "--free", "--strategy", "monitor", "--arrivals", "HHHO"), "Space",
                 LIST("is a leftover", "made 1", "waiting H=1 O=0"));
}

static void a_large_screen_letters_its_atoms(void **state)
{
    const struct launch launch = { .arguments = LIST("--arrivals", "HHO", "--paused"),
                                   .columns = 160,
                                   .rows = 48 };
    assert_shows(terminal_launch(state, launch), "End",
                 LIST("█▀█(.*\n){10,}├─ barrier.c", "molecule 1 ✓"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_monitor_shows_its_counters_and_sleepers),
        TERMINAL_TEST(a_lock_names_its_holder),
        TERMINAL_TEST(a_baton_issues_permits_that_nobody_held),
        TERMINAL_TEST(the_worker_takes_atoms_off_the_queue),
        TERMINAL_TEST(fifo_tells_each_atom_its_place),
        TERMINAL_TEST(an_overlap_names_the_slow_atoms),
        TERMINAL_TEST(a_hang_says_who_is_stuck_where),
        TERMINAL_TEST(glucose_fits_the_projector),
        TERMINAL_TEST(the_river_crossing_has_its_words_and_its_leader),
        TERMINAL_TEST(a_starved_atom_shows_its_wait_and_overtakes),
        TERMINAL_TEST(shutdown_leaves_nobody_at_the_barrier),
        TERMINAL_TEST(stepping_back_shows_the_same_source_lines),
        TERMINAL_TEST(an_empty_picture_shows_where_the_last_thread_left),
        TERMINAL_TEST(fifo_turns_its_queue_away),
        TERMINAL_TEST(a_whole_program_shows_only_its_own_primitives),
        TERMINAL_TEST(a_long_queue_is_a_count),
        TERMINAL_TEST(a_paused_free_run_starts_when_played),
        TERMINAL_TEST(a_large_screen_letters_its_atoms),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
