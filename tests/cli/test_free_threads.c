/* Free-running threads. The kernel picks the schedule, so these assert what holds for all. */
#include <stdlib.h>

#include "strategies/catalog.h"
#include "support/command.h"
#include "support/lines.h"

static void every_correct_strategy_passes_under_stress(void **state)
{
    (void)state;
    const struct strategy *strategy;
    for (size_t i = 0; (strategy = catalog_at(i)); i++) {
        if (!strategy->correct)
            continue;
        expect_verdict(RUN_ON("arrivals: [{atoms: HHO, repeat: 80, shuffle: true}, H]", "run", "-",
                              "--free", "--strategy", strategy->name, "--json", "--quiet"),
                       STATUS_PASS,
                       "{'molecules':80,'leftover':{'H':1},"
                       "'rules':{'progress':'ok','boundary':'ok','order':'unchecked'}}");
        expect_verdict(RUN("run", "--free", "--strategy", strategy->name, "--molecule", "C2H6",
                           "--arrivals", "CHHH", "--repeat", "20", "--shuffle", "--json",
                           "--quiet"),
                       STATUS_PASS, "{'molecules':10}");
    }
}

static void leaders_and_groups_hold(void **state)
{
    (void)state;
    static const char ride[] = "{molecule: [D4, R4, D2R2], leader: {action: drive},"
                               " arrivals: [{atoms: DR, repeat: 41, shuffle: true}]}";
    expect_verdict(RUN_ON(ride, "run", "-", "--free", "--strategy", "fifo", "--json"), STATUS_PASS,
                   "{'molecules':20,'rules':{'leader':'ok'}}");
    expect_verdict(RUN_ON(ride, "run", "-", "--free", "--strategy", "monitor", "--json"),
                   STATUS_PASS, "{'molecules':20,'rules':{'leader':'ok'}}");
}

static void a_hang_is_reported(void **state)
{
    (void)state;
    expect_verdict(RUN("run", "--free", "--strategy", "one-shot-hangs", "--arrivals", "HHO",
                       "--repeat", "40", "--json"),
                   STATUS_BROKEN, "{'molecules':2,'rules':{'progress':'broken'}}");
    expect_verdict(
        RUN("run", "--free", "--strategy", "barrier-of-two", "--arrivals", "HHO", "--json"),
        STATUS_BROKEN, "{'rules':{'progress':'broken'}}");
}

static void a_malformed_group_is_caught(void **state)
{
    (void)state;
    expect_verdict(RUN("run", "--free", "--strategy", "no-gates", "--arrivals", "HHH", "--json"),
                   STATUS_BROKEN, "{'rules':{'composition':'broken'}}");
}

static void leftovers_inside_a_barrier_are_cancelled(void **state)
{
    (void)state;
    const struct outcome outcome = RUN("run", "--free", "--arrivals", "HHH", "--json");
    json_t *lines = lines_parse(outcome.out);
    assert_int_equal(lines_count(lines, "{'event':'cancel','element':'H'}"), 3);
    assert_int_equal(lines_count(lines, "{'event':'bond-begin'}"), 0);
    json_decref(lines);
    expect_verdict(outcome, STATUS_PASS, "{'leftover':{'H':3}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_correct_strategy_passes_under_stress),
        cmocka_unit_test(leaders_and_groups_hold),
        cmocka_unit_test(a_hang_is_reported),
        cmocka_unit_test(a_malformed_group_is_caught),
        cmocka_unit_test(leftovers_inside_a_barrier_are_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
