#include "base/memory.h"
#include "support/loading.h"

static const char lesson[] =
    "labels: {H: light, O: heavy}\nleader: {element: O}\nrequire: quorum\nlimit: 50\n"
    "arrivals: [{atoms: H, repeat: 2, note: a}, {atoms: O, after: 2s}]\n"
    "schedule: H1\nnotes: {when: rest, note: b}\nexpect: {molecules: 1}\n";

static void an_equal_option_changes_nothing(void **state)
{
    (void)state;
    const struct overrides equal = { .arrivals = "water = \"HHO\"",
                                     .repeat = "1",
                                     .limit = "50",
                                     .molecule = "h2o",
                                     .seed = "1",
                                     .wakeup = "random",
                                     .require = "quorum",
                                     .strategy = "Barrier" };
    struct scenario *plain = loading_parse(lesson, NULL);
    struct scenario *overridden = loading_parse(lesson, &equal);
    assert_scenarios_equal(plain, overridden);
    scenario_free(plain);
    scenario_free(overridden);
}

static void a_different_run_drops_the_old_story(void **state)
{
    (void)state;
    static const struct {
        struct overrides overrides;
        const char *arrivals;
    } cases[] = {
        { { .arrivals = "Input: \"OOH\"" }, "OOH" },
        { { .arrivals = "" }, "" },
        { { .arrivals = "OH", .repeat = "2" }, "OHOH" },
        { { .repeat = "2" }, "HHOHHO" },
        { { .repeat = "forever" }, "HHOHHOHH" },
        { { .seed = "2" }, "HHO" },
        { { .wakeup = "fifo" }, "HHO" },
        { { .spurious = true }, "HHO" },
        { { .strategy = "no-gates" }, "HHO" },
        { { .strategy = STRATEGY_EXTERNAL }, "HHO" },
        { { .molecule = "O2H2" }, "HHO" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct scenario *s = loading_parse(lesson, &cases[i].overrides);
        assert_string_equal(loading_arrivals(s, 8).text, cases[i].arrivals);
        assert_false(s->schedule_length || s->note_count || s->expect.given);
        assert_true(!s->batch_count || !s->batches[0].note);
        scenario_free(s);
    }
}

static void some_options_keep_the_schedule(void **state)
{
    (void)state;
    const struct overrides overrides = { .limit = "2",
                                         .require = "order,spin",
                                         .strategy = STRATEGY_EXTERNAL };
    struct scenario *s =
        loading_parse("strategy: external\narrivals: HHO\nschedule: H1 H2", &overrides);
    assert_int_equal(s->schedule_length, 2);
    assert_int_equal(s->limit, 2);
    assert_int_equal(s->require, RULE_BIT(RULE_ORDER) | RULE_BIT(RULE_SPIN));
    scenario_free(s);
}

static void the_molecule_applies_before_arrivals(void **state)
{
    (void)state;
    struct scenario *s = loading_parse("arrivals: ClNa", &(struct overrides){ .molecule = "NaCl" });
    assert_string_equal(loading_arrivals(s, 8).text, "ClNa");
    scenario_free(s);

    s = loading_parse(lesson, &(struct overrides){ .molecule = "CH4", .arrivals = "HC" });
    assert_string_equal(scenario_label(s, 0), "carbon");
    assert_string_equal(scenario_label(s, 1), "light");
    assert_null(s->leader_action);
    scenario_free(s);
}

static void repeat_and_shuffle_make_one_batch(void **state)
{
    (void)state;
    struct scenario *s = loading_parse(lesson, &(struct overrides){ .shuffle = true });
    assert_int_equal(s->batch_count, 1);
    assert_true(s->batches[0].shuffle && s->batches[0].atoms.count == 3);
    scenario_free(s);

    s = loading_parse("arrivals: {atoms: HHO, repeat: forever, shuffle: true}",
                      &(struct overrides){ .repeat = "5" });
    assert_true(s->batches[0].shuffle && s->batches[0].repeat == 5);
    scenario_free(s);
}

static void options_need_no_file(void **state)
{
    (void)state;
    struct error error;
    struct scenario *s =
        scenario_load(NULL, &(struct overrides){ .arrivals = "ohh" }, loading_strategies, &error);
    assert_non_null(s);
    assert_string_equal(loading_arrivals(s, 8).text, "OHH");
    scenario_free(s);

    s = loading_parse("seed: 7", &(struct overrides){ .arrivals = "O" });
    assert_int_equal(s->seed, 7);
    scenario_free(s);
}

static void errors_name_the_option(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        struct overrides overrides;
        const char *start, *cause;
    } cases[] = {
        { lesson, { .arrivals = "HH0" }, "--arrivals: ", "letter O" },
        { lesson, { .repeat = "0" }, "--repeat: ", "from 1" },
        { lesson, { .limit = "-1" }, "--limit: ", "whole number" },
        { lesson, { .molecule = "nacl" }, "--molecule: ", "NaCl" },
        { lesson, { .molecule = "CH4" }, "s.yaml:5:52: ", "not an element" },
        { lesson, { .seed = "x" }, "--seed: ", "whole number" },
        { lesson, { .wakeup = "lifi" }, "--wakeup: ", "lifo" },
        { lesson, { .require = "order,qorum" }, "--require: ", "quorum" },
        { lesson, { .strategy = "barier" }, "--strategy: ", "barrier" },
        { "arrivals: []", { .repeat = "2" }, "--repeat: ", "no arrivals" },
        { "arrivals: [O, {atoms: H, repeat: forever}]",
          { .shuffle = true },
          "--shuffle: ",
          "forever" },
        { "arrivals: [O, {atoms: HO, shuffle: on}]", { .repeat = "2" }, "--repeat: ", "shuffled" },
        { "arrivals: [O, {atoms: H, repeat: 99999999}]", { .repeat = "2" }, "--repeat: ", "limit" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        loading_refuse(cases[i].text, &cases[i].overrides, cases[i].start, cases[i].cause);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_equal_option_changes_nothing),
        cmocka_unit_test(a_different_run_drops_the_old_story),
        cmocka_unit_test(some_options_keep_the_schedule),
        cmocka_unit_test(the_molecule_applies_before_arrivals),
        cmocka_unit_test(repeat_and_shuffle_make_one_batch),
        cmocka_unit_test(options_need_no_file),
        cmocka_unit_test(errors_name_the_option),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
