/* The user as scheduler, and as examiner: Tab and '.', branching, s, w and v. */
#include <stdlib.h>

#include "support/scratch.h"
#include "support/terminal.h"

static void press(struct terminal *terminal, const char *keys, const char *pattern)
{
    terminal_press(terminal, keys);
    terminal_await(terminal, pattern);
}

static void stepping_a_picked_thread_in_the_past_branches(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHO", "--paused");
    terminal_await(terminal, "step 0");
    press(terminal, "Right Right Right Right Right", "step 5 ─");
    press(terminal, "Left Left Left Left", "step 1 .4 back");
    press(terminal, "Tab .", "step 2 ─");
    press(terminal, ". .", "H1 is asleep");
    terminal_quit(terminal);
}

static void a_long_branch_can_be_cancelled_and_keeps_keys_typed_ahead(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHO", "--repeat", "100", "--paused");
    terminal_await(terminal, "step 0");
    press(terminal, "End", "step 2897 ─");
    press(terminal, "Left Left h o Escape", "Cancelled");
    terminal_await(terminal, "step 2895 .2 back");
    press(terminal, "h o", "O101");
    terminal_quit(terminal);
}

static void the_same_arrivals_run_under_another_strategy(void **state)
{
    struct terminal *terminal = LAUNCH(state, "sandbox", "--paused");
    terminal_await(terminal, "step 0");
    press(terminal, "o", "O1 waits");
    press(terminal, "s Down Enter", "own_permit\\.c");
    press(terminal, "n", "O1 waits");
    terminal_quit(terminal);
}

static void saving_asks_before_it_overwrites(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHO", "--paused");
    terminal_await(terminal, "step 0");
    scratch_write(terminal->folder, "run.yaml", "mine");
    press(terminal, "Right Right w Enter", "overwrite|replace");
    char *kept = scratch_read(terminal->folder, "run.yaml");
    assert_string_equal(kept, "mine");
    press(terminal, "y", "(saved|wrote).*run\\.yaml");
    char *saved = scratch_read(terminal->folder, "run.yaml");
    assert_matches(saved, "schedule: \\[H1, H1\\]");
    free(kept);
    free(saved);
    terminal_quit(terminal);
}

static void v_loads_the_shortest_failure(void **state)
{
    struct terminal *terminal =
        LAUNCH(state, "--strategy", "no-gates", "--arrivals", "HHO", "--paused");
    terminal_await(terminal, "step 0");
    press(terminal, "v", "fails with 2 molecules.*shortest");
    press(terminal, "End", "malformed");
    terminal_quit(terminal);
}

static void v_gives_a_pass_with_its_bound(void **state)
{
    struct terminal *terminal = LAUNCH(state, "--arrivals", "HHO", "--paused");
    terminal_await(terminal, "step 0");
    press(terminal, "v", "pass .*up to 4 molecules");
    terminal_press(terminal, "Enter");
    terminal_await_gone(terminal, "Verify barrier");
    terminal_quit(terminal);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TERMINAL_TEST(stepping_a_picked_thread_in_the_past_branches),
        TERMINAL_TEST(a_long_branch_can_be_cancelled_and_keeps_keys_typed_ahead),
        TERMINAL_TEST(the_same_arrivals_run_under_another_strategy),
        TERMINAL_TEST(saving_asks_before_it_overwrites),
        TERMINAL_TEST(v_loads_the_shortest_failure),
        TERMINAL_TEST(v_gives_a_pass_with_its_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
