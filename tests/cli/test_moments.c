/* A note is shown at the step that its `when` names. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/lines.h"

enum { NEVER_SHOWN = -1 };

#define SLOW "delays: {arrival: 9s}\n"

/* `option` may be NULL. */
static json_int_t step_of_note(const char *scenario, const char *when, const char *option)
{
    char *text = test_format("%s\nnotes: {when: %s, note: Look}", scenario, when);
    const struct outcome outcome = RUN_ON(text, "run", "-", "--json", option);
    assert_in_range(outcome.status, STATUS_PASS, STATUS_BROKEN);
    json_t *lines = lines_parse(outcome.out);
    json_int_t step = NEVER_SHOWN;
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *line = json_array_get(lines, i);
        if (strcmp(json_string_value(json_object_get(line, "event")), "note") == 0) {
            assert_int_equal(step, NEVER_SHOWN);
            step = json_integer_value(json_object_get(line, "step"));
        }
    }
    json_decref(lines);
    outcome_free(outcome);
    free(text);
    return step;
}

static void each_kind_of_moment_comes_at_its_step(void **state)
{
    /* H1 and H2 each arrive, take a permit and sleep at the barrier. H3 arrives at step 7. */
    static const char gates[] = SLOW "strategy: own-permit\narrivals: HHHO";
    /* H1 and H2 take five steps each. H3 arrives, locks and waits. O1 arrives at step 14, locks,
     * bonds in two steps and signals. */
    static const char monitor[] = SLOW "strategy: lost-wakeup\narrivals: HHHO";
    static const struct {
        const char *scenario, *when;
        int step;
    } cases[] = {
        { gates, "start", 0 },
        { "strategy: no-sync\narrivals: H", "start", 0 },
        { "arrivals: []", "start", 0 },
        { gates, "before H1", 0 },
        { gates, "before H3", 6 },
        { gates, "before O1", 8 },
        { gates, "before O2", NEVER_SHOWN },
        { "arrivals: HHO\nschedule: H1 H1 O1 H1 H2", "before O1", 2 },
        { "arrivals: HHO\nschedule: H1 H1 O1 H1 H2", "before H2", 4 },
        { gates, "sem-wait", 2 },
        { gates, "H2 sem-wait", 5 },
        { gates, "H3 sem-wait", 8 },
        { gates, "H2 barrier-wait", 6 },
        { gates, "signal", NEVER_SHOWN },
        { monitor, "H3 cond-wait", 13 },
        { monitor, "O1 signal", 18 },
        { monitor, "H3 signal", NEVER_SHOWN },
    };
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        print_message("%s\n", cases[i].when);
        assert_int_equal(step_of_note(cases[i].scenario, cases[i].when, NULL), cases[i].step);
    }
}

static void a_free_run_has_the_moments_too(void **state)
{
    (void)state;
    assert_int_equal(step_of_note("arrivals: HHO", "start", "--free"), 0);
    assert_true(step_of_note("arrivals: HHO", "before O1", "--free") > 0);
    assert_true(step_of_note("arrivals: HHO", "sem-post", "--free") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_moment_comes_at_its_step),
        cmocka_unit_test(a_free_run_has_the_moments_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
