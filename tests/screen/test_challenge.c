/* Challenges, on a real terminal. */
#include <stdlib.h>

#include "support/scratch.h"
#include "support/terminal.h"

static struct terminal *launch_with_progress(void **state, const char *const *arguments)
{
    char *variable = test_format("XDG_STATE_HOME=%s/state", ((struct terminal *)*state)->folder);
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = arguments, .environment = LIST(variable) });
    free(variable);
    return terminal;
}

static void a_hint_leads_back_and_then_to_a_win_that_is_kept(void **state)
{
    struct terminal *terminal = launch_with_progress(state, LIST("first-move"));
    terminal_await(terminal, "1/[0-9]+ +Your first move.*your move(.|\n)*shortest: 6 steps");
    terminal_press(terminal, "2");
    terminal_await(terminal, "H2 cannot arrive yet");
    terminal_press(terminal, "1 Space 2 Space 3 4 Space 3 Space");
    terminal_await(terminal, "step 12 (.|\n)*you have not won");
    terminal_press(terminal, "i");
    terminal_await(terminal, "Hint 1 of 3(.|\n)*Go back 4 steps");
    terminal_press(terminal, ". i");
    terminal_await(terminal, "step 8 (.|\n)*Hint 2 of 3(.|\n)*move H3.*win in 1 step\\.");
    terminal_press(terminal, ".");
    terminal_await(terminal, "no_sync.c(.|\n)*broke it in 9 steps! The shortest way takes 6");
    terminal_press(terminal, "Home 1 1 2 2 3 3");
    terminal_await(terminal, "in 6 steps, and there is no shorter way! A new best");
    terminal_press(terminal, "] l");
    terminal_await(terminal, "✓ +1 +Your first move +best: 6 steps");
    terminal_quit(terminal);
    char *kept = scratch_read(terminal->folder, "state/h2oviz/progress.json");
    assert_matches(kept, "challenges(.|\n)*first-move(.|\n)*steps.: 6");
    free(kept);
}

static void a_changed_challenge_sets_no_record(void **state)
{
    struct terminal *terminal = launch_with_progress(state, LIST("first-move", "--arrivals", "OO"));
    terminal_await(terminal, "shortest: 4 steps");
    terminal_press(terminal, "1 1 2 2");
    terminal_await(terminal, "you won");
    terminal_press(terminal, "l");
    terminal_await(terminal, " 1 +Your first move +break composition");
    terminal_quit(terminal);
}

static void the_flaw_stays_hidden_until_the_goal_is_met(void **state)
{
    struct terminal *terminal = terminal_launch(
        state, (struct launch){ .arguments = LIST("--strategy", "no-sync", "--arrivals", "HHHH",
                                                  "--goal", "boundary"),
                                .columns = 100,
                                .rows = 40 });
    terminal_press(terminal, "z 1 1 2 2 3 3");
    terminal_await(terminal, "Hidden until(.|\n)*step 6 (.|\n)*malformed");
    terminal_press(terminal, "4 4");
    terminal_await(terminal, "you won(.|\n)*Flaw: no synchronization");
    terminal_quit(terminal);
}

static void any_run_becomes_a_challenge_and_back(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHOHHO", "--paused");
    terminal_press(terminal, "g Enter");
    terminal_await(terminal, "No schedule of these 6 atoms can win");
    terminal_press(terminal, "1 Space h");
    terminal_await(terminal, "step 3 (.|\n)*not for a challenge");
    terminal_press(terminal, "w Enter");
    terminal_await(terminal, "run.yaml");
    terminal_press(terminal, "g End Enter");
    terminal_await(terminal, "paused(.|\n)*Validator");
    terminal_press(terminal, "l / r u n . y a m l Enter End");
    terminal_await(terminal, "made 2");
    terminal_quit(terminal);
}

/* The program runs in a folder of its own, so the file can only come from inside it. */
static void the_textbook_is_bundled_and_leaves_the_lessons_alone(void **state)
{
    struct terminal *terminal = LAUNCH(state, "textbook", "--paused");
    terminal_press(terminal, "1 i");
    terminal_await(terminal, "H1 sem_wait\\(&mutex\\)(.|\n)*Best move: move H1");
    terminal_press(terminal, "l Home Enter");
    terminal_await(terminal, "What a thread is(.|\n)*The code");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(a_hint_leads_back_and_then_to_a_win_that_is_kept),
        TERMINAL_TEST(a_changed_challenge_sets_no_record),
        TERMINAL_TEST(the_flaw_stays_hidden_until_the_goal_is_met),
        TERMINAL_TEST(any_run_becomes_a_challenge_and_back),
        TERMINAL_TEST(the_textbook_is_bundled_and_leaves_the_lessons_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
