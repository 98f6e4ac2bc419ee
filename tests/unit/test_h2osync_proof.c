/* Every interleaving of the library's own source: plain, with a close, and with deadlines. */
#include "support/test.h"

#include "engine/checker/search.h"
#include "strategies/catalog.h"

#define LIBRARY_COPY timed
#include "strategies/sync/library.h"

static void join_with_deadline(struct water *water, struct atom *me)
{
    static const struct timespec whenever;
    library_join(water, me, &whenever);
}

static void prove(const struct program *program, int molecules, bool closing)
{
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    assert_true(molecule_parse(&problem.molecule, "H2O", &error));
    struct checker *checker = checker_new(program, &problem);
    for (int size = 1; size <= molecules; size++)
        for (int order = 0; order < 2; order++) {
            struct findings findings = checker_search(
                checker, &(struct search){ .atoms = { 2 * size, size },
                                           .wanted = order ? RULE_BIT(RULE_ORDER)
                                                           : RULES_ALL & ~RULE_BIT(RULE_ORDER),
                                           .closing = closing,
                                           .memory_limit = (size_t)1 << 30 });
            assert_int_equal(findings.coverage, COVERAGE_WHOLE);
            assert_int_equal(findings.broken, 0);
        }
    checker_free(checker);
}

static void it_keeps_every_rule(void **state)
{
    (void)state;
    prove(catalog_find("h2osync")->program, SEARCH_BOUND(3, 2), false);
}

static void it_keeps_them_while_a_close_races_the_arrivals(void **state)
{
    (void)state;
    prove(catalog_find("h2osync")->program, SEARCH_BOUND(3, 1), true);
}

static void it_keeps_them_when_any_wait_may_time_out(void **state)
{
    (void)state;
    const struct program impatient = { .size = sizeof(struct water),
                                       .init = library_init,
                                       .join = join_with_deadline,
                                       .close = h2osync_close };
    prove(&impatient, SEARCH_BOUND(2, 1), false);
    prove(&impatient, 1, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_every_rule),
        cmocka_unit_test(it_keeps_them_while_a_close_races_the_arrivals),
        cmocka_unit_test(it_keeps_them_when_any_wait_may_time_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
