/* Help, the list, and what bad usage or input is told. */
#include <string.h>

#include "support/command.h"

static void assert_prints(struct outcome outcome, const char *const *patterns)
{
    assert_status(outcome, STATUS_PASS);
    assert_string_equal(outcome.err, "");
    for (; *patterns; patterns++)
        assert_matches(outcome.out, *patterns);
    outcome_free(outcome);
}

static void assert_refused(struct outcome outcome, const char *pattern)
{
    assert_status(outcome, STATUS_USAGE);
    assert_matches(outcome.err, pattern);
    assert_null(strchr(outcome.err, '\033'));
    assert_string_equal(outcome.out, "");
    outcome_free(outcome);
}

static void every_command_has_help(void **state)
{
    (void)state;
    assert_prints(RUN("--help"), LIST("usage", "\\brun\\b", "\\blist\\b", "--paused", "--ascii"));
    assert_prints(RUN("run", "--help"), LIST("h2oviz run", "--arrivals", "--seed", "--json"));
    assert_prints(RUN("list", "--help"), LIST("h2oviz list"));
}

static void the_version_is_printed(void **state)
{
    (void)state;
    assert_prints(RUN("--version"), LIST("^h2oviz [0-9]+\\.[0-9]+"));
}

static void the_list_describes_the_strategies(void **state)
{
    (void)state;
    assert_prints(RUN("list"), LIST("^ *barrier +[^ ]", "^ *no-gates +[^ ]"));
}

static void with_no_terminal_the_screen_points_to_run(void **state)
{
    (void)state;
    assert_refused(RUN("third-hydrogen"), "h2oviz run");
    assert_refused(command_run((struct command){ .environment = LIST("TERM=xterm") }),
                   "h2oviz run");
}

static void bad_usage_names_its_cause(void **state)
{
    (void)state;
    assert_refused(RUN("run", "--frobnicate"), "--frobnicate");
    assert_refused(RUN("run", "--arrivals"), "--arrivals");
    assert_refused(RUN("run", "third-hydrogen", "surplus"), "surplus");
    assert_refused(RUN("run", "no/such/file.yaml"), "no/such/file\\.yaml");
    assert_refused(RUN("run", "third-hydrogen", "--seed", "12x"), "seed.*12x|12x.*seed");
    assert_refused(RUN("run", "third-hydrogen", "--repeat", "-1"), "repeat");
    assert_refused(RUN("run", "third-hydrogen", "--limit", ""), "limit");
    assert_refused(RUN("run", "--arrivals", "HHC"), "\\bC\\b");
    assert_refused(RUN("run", "--arrivals", "HH0"), "zero");
    assert_refused(RUN("run", "--arrivals", "HHO", "--molecule", "H20"), "zero");
    assert_refused(RUN("run", "--arrivals", "HHO", "--strategy", "\033[2J"), "strategy");
    assert_refused(RUN("third-hydrogen", "--speed", "fast"), "speed");
    assert_refused(RUN("list", "surplus"), "surplus");
}

static void a_near_miss_is_named(void **state)
{
    (void)state;
    assert_refused(RUN("verfy", "mine.c"), "did you mean \"verify\"");
    assert_refused(RUN("run", "third-hydrogn"), "third-hydrogen");
    assert_refused(RUN("run", "third-hydrogen", "--strategy", "barier"), "barrier");
    assert_refused(RUN("run", "third-hydrogen", "--wakeup", "fifi"), "fifo");
    assert_refused(RUN("run", "third-hydrogen", "--require", "qourum"), "quorum");
}

static void a_bad_scenario_is_refused_with_its_place(void **state)
{
    (void)state;
    assert_refused(RUN_ON("name: x\narivals: HHO\n", "run", "-"), ":2:1: .*arrivals");
    assert_refused(RUN_ON("arrivals: HHO\nspurious: flase\n", "run", "-"), ":2:11: .*false");
    assert_refused(RUN_ON("arrivals: HHO\nseed: 10ms\n", "run", "-"), ":2:7: ");
    assert_refused(RUN_ON("arrivals: HHO\nstrategy: barier\n", "run", "-"), ":2:11: .*barrier");
    assert_refused(RUN_ON("arrivals: HHO\nstrategy: mine.c\n", "run", "-"), ":2:11: ");
    assert_refused(RUN_ON("arrivals: [H, H\n", "run", "-"), ":[0-9]+:[0-9]+: ");
    assert_refused(RUN_ON("", "run", "-"), "arrivals|empty");
}

static void an_impossible_step_is_named(void **state)
{
    (void)state;
    assert_refused(RUN_ON("{arrivals: HHO, schedule: [H1, O7]}", "run", "-", "--quiet"), "O7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_has_help),
        cmocka_unit_test(the_version_is_printed),
        cmocka_unit_test(the_list_describes_the_strategies),
        cmocka_unit_test(with_no_terminal_the_screen_points_to_run),
        cmocka_unit_test(bad_usage_names_its_cause),
        cmocka_unit_test(a_near_miss_is_named),
        cmocka_unit_test(a_bad_scenario_is_refused_with_its_place),
        cmocka_unit_test(an_impossible_step_is_named),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
