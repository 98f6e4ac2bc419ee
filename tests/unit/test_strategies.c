/* Properties of the built-in strategies, over seeded arrival orders, formulas and schedules. */
#include "support/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "engine/open.h"
#include "strategies/catalog.h"
#include "support/recording.h"

enum { CODE_PANE_COLUMNS = 38, LIBRARY_COLUMNS = 80 };

/* With no delays every step is a tie, so the seed alone makes the schedule. */
static struct recording *open_random(const char *strategy, const char *setting, uint64_t seed)
{
    static const char *const wakeups[] = { "random", "fifo", "lifo" };
    char *yaml = test_format("strategy: %s\nseed: %" PRIu64 "\nwakeup: %s\nspurious: %s\n"
                             "delays: {arrival: %d, step: 0, bond: 0, jitter: %d}\n%s",
                             strategy, seed, wakeups[seed % 3], seed % 2 ? "true" : "false",
                             seed % 4 == 3, seed % 4 == 3 ? 3 : 0, setting);
    struct recording *recording = recording_open(yaml, NULL);
    free(yaml);
    return recording;
}

static void expect_kept(const struct verdict *verdict, const char *strategy, uint64_t seed)
{
    rule_set kept = RULES_ALWAYS_REQUIRED;
    if (strcmp(strategy, "bond-first") != 0 && strcmp(strategy, "eager") != 0)
        kept |= RULE_BIT(RULE_QUORUM);
    if (strcmp(strategy, "worker") != 0)
        kept |= RULE_BIT(RULE_OWN_RELEASE);
    if (strcmp(strategy, "fifo") == 0 || strcmp(strategy, "h2osync") == 0)
        kept |= RULE_BIT(RULE_ORDER);
    const rule_set broken = verdict_broken(verdict) & kept;
    if (broken)
        test_fail("%s, seed %" PRIu64 ": %s", strategy, seed,
                  verdict->findings[__builtin_ctz(broken)].cause);
    assert_int_equal(verdict->rules[RULE_PROGRESS], RULE_OK);
}

static void a_correct_strategy_builds_any_formula_from_any_order(void **state)
{
    (void)state;
    static const char *const formulas[][2] = {
        { "H2O", "HHO" },
        { "CO2", "COO" },
        { "C2H6", "CCHHHHHH" },
        { "NaCl", "Na Cl" },
        { "He", "He" },
        { "N2", "NN" },
        { "C6H12O6", "CCCCCCHHHHHHHHHHHHOOOOOO" },
    };
    const struct strategy *strategy;
    uint64_t seed = 0;
    for (size_t s = 0; (strategy = catalog_at(s)) && strategy->correct; s++)
        for (size_t f = 0; f < 2 * ARRAY_LEN(formulas); f++, seed++) {
            const char *const *formula = formulas[f / 2];
            /* The limit cuts the shuffle short, which leaves any mix of atoms. */
            char *setting = test_format(
                "molecule: %s\narrivals: [{atoms: %s, repeat: 3, shuffle: true}]\n"
                "limit: %" PRIu64,
                formula[0], formula[1], f % 2 ? 99 : 1 + random_draw(seed, DRAW_TEST, 0) % 12);
            struct recording *recording = open_random(strategy->name, setting, seed);
            const struct verdict *verdict = recording_finish(recording);
            expect_kept(verdict, strategy->name, seed);
            const struct molecule *molecule = &recording->scenario->molecule;
            int spare[MAX_ELEMENTS];
            for (int e = 0; e < MAX_ELEMENTS; e++)
                spare[e] = (int)verdict->leftover[e];
            assert_int_equal(molecule_pick(molecule, spare, 0), -1);
            if (f % 2)
                assert_int_equal(verdict->molecules, 3);
            recording_free(recording);
            free(setting);
        }
    assert_int_equal(seed, 10 * 2 * ARRAY_LEN(formulas));
}

static void groups_have_one_leader(void **state)
{
    (void)state;
    static const char *const settings[] = {
        "molecule: [D4, R4, D2R2]\nleader: {action: drive}\n"
        "arrivals: [{atoms: DR, repeat: 9, shuffle: true}]",
        "molecule: CP4\nleader: {action: run, element: C}\n"
        "arrivals: [{atoms: CPPPP, repeat: 4, shuffle: true}]",
    };
    for (uint64_t seed = 0; seed < 40; seed++) {
        const char *strategy = seed / 2 % 2 ? "fifo" : "monitor";
        struct recording *recording = open_random(strategy, settings[seed / 20], seed);
        const struct verdict *verdict = recording_finish(recording);
        expect_kept(verdict, strategy, seed);
        assert_int_equal(verdict->rules[RULE_LEADER], RULE_OK);
        assert_int_equal(verdict->molecules, 4);
        int leads = 0;
        for (const char *at = recording->log; (at = strstr(at, " lead\n")); at++)
            leads++;
        assert_int_equal(leads, 4);
        recording_free(recording);
    }
}

static void a_strategy_that_cannot_says_which_can(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "{molecule: [D4, R4], arrivals: D}", "several compositions; these can: monitor, fifo" },
        { "{strategy: eager, leader: {action: row}, arrivals: H}", "can: barrier, monitor, fifo" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct scenario *scenario = recording_scenario(cases[i][0]);
        struct error error;
        assert_null(run_open(&(struct run_setup){ .scenario = scenario }, &error));
        assert_matches(error.text, cases[i][1]);
        scenario_free(scenario);
    }
}

static int count(const char *log, const char *word)
{
    int found = 0;
    for (; (log = strstr(log, word)); log++)
        found++;
    return found;
}

static void shutdown_finishes_a_begun_molecule_and_cancels_the_rest(void **state)
{
    (void)state;
    const struct strategy *strategy;
    for (size_t s = 0; (strategy = catalog_at(s)) && strategy->correct; s++)
        for (uint64_t seed = 0; seed < 10; seed++) {
            struct recording *recording = open_random(
                strategy->name, "arrivals: [{atoms: HHO, repeat: forever, shuffle: true}]", seed);
            struct run *run = recording->run;
            struct error error;
            for (uint64_t steps = 20 + random_draw(seed, DRAW_TEST, s) % 90; steps--;)
                run->handle(run, &(struct request){ .kind = REQUEST_CLOCK }, &error);
            const int begun = count(recording->log, " bond-begin\n");
            run->handle(run, &(struct request){ .kind = REQUEST_CLOSE }, &error);
            const struct verdict *verdict = recording_finish(recording);
            expect_kept(verdict, strategy->name, seed);

            const int ended = count(recording->log, " bond-end\n");
            const bool waits_for_partners = verdict->rules[RULE_QUORUM] == RULE_OK;
            assert_int_equal(ended, count(recording->log, " bond-begin\n"));
            assert_true(ended % 3 == 0 || !waits_for_partners);
            assert_true(ended < begun + 3 || strategy->program->close);
            if (waits_for_partners)
                assert_int_equal(count(recording->log, " cancel H") +
                                     count(recording->log, " cancel O"),
                                 count(recording->log, " arrive ") - ended);
            assert_matches(recording->log, " end ");
            recording_free(recording);
        }
}

static void each_source_opens_with_its_idea_and_fits_the_pane(void **state)
{
    (void)state;
    const struct strategy *strategy;
    size_t index = 0;
    for (; (strategy = catalog_at(index)); index++) {
        char *source = catalog_source(strategy);
        const size_t columns =
            strcmp(strategy->name, "h2osync") == 0 ? LIBRARY_COLUMNS : CODE_PANE_COLUMNS;
        assert_true(strncmp(source, "/* ", 3) == 0);
        assert_int_equal(strncmp(source, "/* Flaw: ", 9) != 0, strategy->correct);
        assert_no_match(source, "STRATEGY\\(");
        for (const char *line = source; line; line = strchr(line + 1, '\n'))
            assert_in_range(strcspn(line + (*line == '\n'), "\n"), 0, columns);
        free(source);
    }
    assert_true(index >= 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_correct_strategy_builds_any_formula_from_any_order),
        cmocka_unit_test(groups_have_one_leader),
        cmocka_unit_test(a_strategy_that_cannot_says_which_can),
        cmocka_unit_test(shutdown_finishes_a_begun_molecule_and_cancels_the_rest),
        cmocka_unit_test(each_source_opens_with_its_idea_and_fits_the_pane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
