/* `bench`: the shape of its output, and what it refuses to give a figure. Never its speed. */
#include <string.h>

#include "support/command.h"
#include "support/lines.h"

#define BENCH(...) RUN("bench", "--time", "20ms", __VA_ARGS__)

static json_t *cells_of(struct outcome outcome, int status)
{
    assert_status(outcome, status);
    json_t *lines = lines_parse(outcome.out);
    outcome_free(outcome);
    return lines;
}

static void every_correct_strategy_is_measured(void **state)
{
    (void)state;
    json_t *lines = cells_of(BENCH("--threads", "3,31", "--json"), STATUS_PASS);
    assert_int_equal(lines_count(lines, "{'subject':'worker','threads':30}"), 1);
    assert_int_equal(lines_count(lines, "{'subject':'h2osync'}"), 2);
    assert_int_equal(lines_count(lines, "{'subject':'no-sync'}"), 0);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *cell = json_array_get(lines, i), *places = json_object_get(cell, "blocked");
        assert_true(json_number_value(json_object_get(cell, "molecules_per_second")) > 0);
        assert_true(json_number_value(json_object_get(cell, "median_wait_us")) <=
                    json_number_value(json_object_get(cell, "p99_wait_us")));
        double total = 0;
        for (size_t k = 0; k < json_array_size(places); k++)
            total += json_number_value(json_object_get(json_array_get(places, k), "share"));
        assert_true(total < 1.02);
    }
    json_decref(lines);
}

static void the_table_names_primitives_in_eighty_ascii_columns(void **state)
{
    (void)state;
    const struct outcome outcome = command_run((struct command){
        .arguments = LIST("bench", "--time", "20ms", "--threads", "30", "--strategy", "barrier"),
        .environment = LIST("LC_ALL=C") });
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "^barrier +[0-9,]+ #{10} ");
    assert_matches(outcome.out, "[0-9]% gate\\[H\\]$");
    assert_no_match(outcome.out, "^.{81}");
    assert_matches(outcome.err, "1 of 1: barrier");
    outcome_free(outcome);
}

static void the_library_shows_where_it_blocks(void **state)
{
    (void)state;
    const struct outcome outcome = BENCH("--threads", "30", "--strategy", "h2osync");
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "[0-9]% spot$");
    outcome_free(outcome);
}

static void other_molecules_and_files_are_measured(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "--molecule", "C2H6" },
        { "--molecule", "D4,R4,D2R2" },
        { "--strategy", "tests/solutions/ok_monitor.c" },
        { "--strategy", "tests/solutions/ok_worker.c" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct outcome outcome =
            BENCH("--threads", "24", "--quiet", cases[i][0], cases[i][1]);
        assert_status(outcome, STATUS_PASS);
        assert_matches(outcome.out, "^24 threads$");
        assert_string_equal(outcome.err, "");
        outcome_free(outcome);
    }
}

static void a_broken_strategy_gets_no_figure_and_stops_nothing(void **state)
{
    (void)state;
    static const struct {
        const char *strategy, *threads;
        size_t cells;
    } cases[] = {
        { "no-sync", "3,30", 2 },
        { "tests/solutions/bug_empty.c", "3", 1 },
        { "tests/solutions/crash_segfault.c", "3,6", 2 },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        json_t *lines = cells_of(
            BENCH("--json", "--strategy", cases[i].strategy, "--threads", cases[i].threads),
            STATUS_BROKEN);
        assert_int_equal(lines_count(lines, "{'result':'fail'}"), cases[i].cells);
        assert_null(json_object_get(json_array_get(lines, 0), "molecules_per_second"));
        json_decref(lines);
    }
}

static void bad_usage_is_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "--threads", "0" },     { "--threads", "" }, { "--threads", "3,000" },
        { "--threads", "10001" }, { "--time", "0" },   { "--strategy", "barier" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct outcome outcome = RUN("bench", cases[i][0], cases[i][1]);
        assert_status(outcome, STATUS_USAGE);
        assert_non_null(strstr(outcome.err, cases[i][0]));
        outcome_free(outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_correct_strategy_is_measured),
        cmocka_unit_test(the_table_names_primitives_in_eighty_ascii_columns),
        cmocka_unit_test(the_library_shows_where_it_blocks),
        cmocka_unit_test(other_molecules_and_files_are_measured),
        cmocka_unit_test(a_broken_strategy_gets_no_figure_and_stops_nothing),
        cmocka_unit_test(bad_usage_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
