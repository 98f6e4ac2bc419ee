/* What `h2oviz run --json` tells a script. */
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "support/command.h"
#include "support/lines.h"

#define RUN_JSON(status, ...) take_lines(RUN("run", "--json", __VA_ARGS__), status)

static json_t *take_lines(struct outcome outcome, enum status status)
{
    assert_status(outcome, (int)status);
    assert_string_equal(outcome.err, "");
    json_t *lines = lines_parse(outcome.out);
    outcome_free(outcome);
    return lines;
}

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));

    if (!text)
        test_fail("no string \"%s\" in %s", key, json_dumps(object, 0));
    return text;
}

static void assert_never_falls(const json_t *lines, const char *key)
{
    double latest = 0;

    for (size_t i = 0; i + 1 < json_array_size(lines); i++) {
        const json_t *number = json_object_get(json_array_get(lines, i), key);

        assert_true(json_is_number(number) && json_number_value(number) >= latest);
        latest = json_number_value(number);
    }
    assert_true(latest > 0);
}

static void events_say_who_did_what_and_when(void **state)
{
    json_t *lines = RUN_JSON(STATUS_PASS, "--arrivals", "HHHO");

    (void)state;
    assert_int_equal(
        lines_count(lines, "{'event':'arrive','step':1,'ms':0,'atom':'H1','element':'H'}"), 1);
    assert_int_equal(lines_count(lines, "{'event':'arrive','atom':'O1','element':'O'}"), 1);
    assert_int_equal(lines_count(lines, "{'event':'bond-begin'}"), 3);
    assert_int_equal(lines_count(lines, "{'event':'bond-end'}"), 3);
    assert_int_equal(lines_count(lines, "{'event':'leave'}"), 3);
    assert_int_equal(lines_count(lines, "{'event':'cancel','atom':'H3'}"), 1);
    assert_int_not_equal(lines_count(lines, "{'event':'wait','atom':'H3','thread':'H3'}"), 0);
    assert_int_not_equal(lines_count(lines, "{'event':'wake','atom':'H1'}"), 0);
    assert_never_falls(lines, "step");
    assert_never_falls(lines, "ms");

    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *event = json_array_get(lines, i);

        if (!test_matches(string_at(event, "event"), "^(arrive|wait|wake|bond-.*|leave|cancel)$"))
            continue;
        assert_matches(string_at(event, "atom"), "^[HO][1-3]$");
        assert_matches(string_at(event, "thread"), "^[HO][1-3]$");
        assert_int_equal(*string_at(event, "element"), *string_at(event, "atom"));
    }
    json_decref(lines);
}

static void the_verdict_lists_every_rule_and_claims_only_those_checked(void **state)
{
    json_t *lines = RUN_JSON(STATUS_PASS, "--arrivals", "HHHO", "--quiet");
    const json_t *verdict = lines_verdict(lines);

    (void)state;
    assert_int_equal(json_array_size(lines), 1);
    assert_has(verdict, "{'subject':'barrier','result':'pass','molecules':1,'leftover':{'H':1}}");
    assert_has(verdict, "{'rules':{'composition':'ok','boundary':'ok','progress':'ok','once':'ok',"
                        "'quorum':'ok','own-release':'ok','order':'ok','race':'unchecked',"
                        "'leader':'unchecked'}}");
    assert_matches(string_at(json_object_get(verdict, "rules"), "crash"), "^(ok|unchecked)$");
    assert_matches(string_at(json_object_get(verdict, "rules"), "spin"), "^(ok|unchecked)$");
    assert_null(json_object_get(verdict, "expected"));
    json_decref(lines);
}

static void options_shape_the_verdict(void **state)
{
    const struct {
        const char *const *options;
        enum status status;
        const char *verdict;
    } cases[] = {
        { LIST("OOHHHH"), STATUS_PASS, "{'molecules':2,'leftover':{}}" },
        { LIST("HHO", "--repeat", "50", "--shuffle"), STATUS_PASS, "{'molecules':50}" },
        { LIST("HHO", "--repeat", "forever", "--limit", "31"), STATUS_PASS,
          "{'molecules':10,'leftover':{'H':1}}" },
        { LIST("CHHHCHHHC", "--molecule", "C2H6"), STATUS_PASS,
          "{'molecules':1,'leftover':{'C':1}}" },
        { LIST("NaNaCl", "--molecule", "NaCl"), STATUS_PASS,
          "{'molecules':1,'leftover':{'Na':1}}" },
        { LIST("HHHOOOHHH", "--strategy", "no-gates"), STATUS_BROKEN,
          "{'subject':'no-gates','result':'fail','molecules':0,'rules':{'composition':'broken'}}" },
        { LIST("HHHHHHOOO", "--wakeup", "fifo", "--require", "order"), STATUS_PASS,
          "{'rules':{'order':'ok'}}" },
        { LIST("HHHHHHOOO", "--wakeup", "lifo"), STATUS_PASS,
          "{'result':'pass','rules':{'order':'broken'}}" },
        { LIST("HHHHHHOOO", "--wakeup", "lifo", "--require", "quorum,order"), STATUS_BROKEN,
          "{'result':'fail','rules':{'order':'broken'}}" },
    };

    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const char **arguments =
            test_join(LIST("run", "--json", "--quiet", "--arrivals"), cases[i].options, NULL);
        json_t *lines =
            take_lines(command_run((struct command){ .arguments = arguments }), cases[i].status);

        assert_has(lines_verdict(lines), cases[i].verdict);
        json_decref(lines);
        free(arguments);
    }
}

static json_t *run_crowd(const char *seed)
{
    return RUN_JSON(STATUS_PASS, "--arrivals", "HHO", "--repeat", "8", "--shuffle", "--seed", seed);
}

static void the_seed_decides_the_run(void **state)
{
    json_t *first = run_crowd("7"), *again = run_crowd("7"), *other = run_crowd("8");

    (void)state;
    assert_true(json_equal(first, again));
    assert_false(json_equal(first, other));
    json_decref(first);
    json_decref(again);
    json_decref(other);
}

/* Counted here from the events, so that it does not rest on the program's own validator. */
static void assert_water(const json_t *lines, size_t molecules)
{
    size_t begun = 0, ended = 0, oxygens = 0;

    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *event = json_array_get(lines, i);

        ended += strcmp(string_at(event, "event"), "bond-end") == 0;
        if (strcmp(string_at(event, "event"), "bond-begin") != 0)
            continue;
        if (begun % 3 == 0)
            assert_int_equal(ended, begun);
        oxygens += *string_at(event, "element") == 'O';
        if (++begun % 3 == 0)
            assert_int_equal(oxygens, begun / 3);
    }
    assert_int_equal(ended, 3 * molecules);
}

static void any_arrivals_make_all_the_water_that_they_can(void **state)
{
    enum { ROUNDS = 25, MOST_ATOMS = 24 };

    (void)state;
    for (unsigned round = 0; round < ROUNDS; round++) {
        char atoms[MOST_ATOMS + 1] = "";
        size_t count = 1 + random_draw(round, DRAW_TEST, MOST_ATOMS) % MOST_ATOMS, oxygens = 0;

        for (size_t i = 0; i < count; i++) {
            atoms[i] = "HHO"[random_draw(round, DRAW_TEST, i) % 3];
            oxygens += atoms[i] == 'O';
        }
        size_t pairs = (count - oxygens) / 2, molecules = pairs < oxygens ? pairs : oxygens;
        char *scenario = test_format(
            "{arrivals: %s, seed: %u, delays: {arrival: 0, step: 0, bond: 0}}", atoms, round);
        json_t *lines = take_lines(RUN_ON(scenario, "run", "-", "--json"), STATUS_PASS);

        assert_water(lines, molecules);
        assert_int_equal(json_integer_value(json_object_get(lines_verdict(lines), "molecules")),
                         molecules);
        assert_int_equal(lines_count(lines, "{'event':'cancel'}"), count - 3 * molecules);
        json_decref(lines);
        free(scenario);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(events_say_who_did_what_and_when),
        cmocka_unit_test(the_verdict_lists_every_rule_and_claims_only_those_checked),
        cmocka_unit_test(options_shape_the_verdict),
        cmocka_unit_test(the_seed_decides_the_run),
        cmocka_unit_test(any_arrivals_make_all_the_water_that_they_can),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
