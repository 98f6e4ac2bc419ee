/* The reduced search against the plain one, on seeded mutants of users' files. An argument gives
 * the number of mutants: see `make mutants`. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "engine/checker/search.h"
#include "program/loader/solution.h"
#include "support/mutant.h"
#include "support/scratch.h"

#ifdef __SANITIZE_THREAD__
enum { USUAL_MUTANTS = 4 };
#else
enum { USUAL_MUTANTS = SEARCH_BOUND(100, 10) };
#endif

/* A search that needs more states is given up, and so are the mutant's larger sizes. */
enum { MOST_STATES = 20000 };

enum { PRINT_EVERY = 250 };

#define WANTED (RULES_ALL & ~RULE_BIT(RULE_ORDER))

/* H and O: a molecule, a spare atom of each kind, and two molecules. */
static const int sizes[][2] = { { 2, 1 }, { 3, 1 }, { 2, 2 }, { 4, 2 } };

struct result {
    enum coverage coverage;
    rule_set broken;
};

struct comparison {
    struct result plain, reduced;
};

struct tally {
    size_t wanted;
    char *folder;
    size_t made, compiled, compared, by_size[ARRAY_LEN(sizes)], passing, differences;
    rule_set seen;
};

static bool keep_going(void *context, uint64_t states)
{
    (void)context;
    return states < MOST_STATES;
}

static struct result search(struct checker *checker, enum search_mode mode, size_t size)
{
    const struct search request = { .mode = mode,
                                    .no_symmetry = mode == SEARCH_PLAIN && size == 0,
                                    .atoms = { sizes[size][0], sizes[size][1] },
                                    .wanted = WANTED,
                                    .memory_limit = (size_t)1 << 30,
                                    .keep_going = keep_going };
    struct findings findings = checker_search(checker, &request);
    findings_free(&findings);
    return (struct result){ findings.coverage, findings.broken };
}

/* Each search has a checker of its own, so that neither learns from the other. */
static void compare_sizes(int socket, void *solution)
{
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    const struct program *program = molecule_parse(&problem.molecule, "H2O", &error)
                                        ? solution_load(solution, &problem, &error)
                                        : NULL;
    if (!program)
        return;
    struct checker *plain = checker_new(program, &problem);
    struct checker *reduced = checker_new(program, &problem);
    for (size_t size = 0; size < ARRAY_LEN(sizes); size++) {
        struct comparison comparison = { .plain = search(plain, SEARCH_PLAIN, size) };
        if (comparison.plain.coverage > COVERAGE_DEAD_ENDS)
            break;
        comparison.reduced = search(reduced, SEARCH_REDUCED, size);
        if (comparison.reduced.coverage > COVERAGE_DEAD_ENDS)
            break;
        child_send(socket, &comparison, sizeof comparison);
    }
    checker_free(plain);
    checker_free(reduced);
}

/* Where runs are cut short, `verify` calls no rule ok. The reduced search may then have met the
 * cut before some other failure, but it must still fail, and for a true reason. */
static bool agree(struct result plain, struct result reduced)
{
    if (plain.coverage != reduced.coverage)
        return false;
    if (plain.coverage == COVERAGE_WHOLE)
        return plain.broken == reduced.broken;
    return (reduced.broken & RULES_ALWAYS_REQUIRED) && !(reduced.broken & ~plain.broken);
}

static void print_result(const char *label, struct result result)
{
    print_error("  %s%s:", label, result.coverage == COVERAGE_WHOLE ? "" : " (cut short)");
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (result.broken & RULE_BIT(rule))
            print_error(" %s", rule_names[rule]);
    print_error("\n");
}

static void report_difference(struct tally *tally, const struct mutant *mutant, size_t size,
                              struct comparison comparison)
{
    char *name = test_format("differs-%zu.c", ++tally->differences);
    scratch_write(tally->folder, name, mutant->source);
    print_error("%s/%s is %s: %swith %d H and %d O\n", tally->folder, name, mutant->original,
                mutant->changes, sizes[size][0], sizes[size][1]);
    print_result("plain", comparison.plain);
    print_result("reduced", comparison.reduced);
    free(name);
}

static void print_tally(const struct tally *tally)
{
    print_message("%zu mutants, %zu compiled; %zu comparisons (HHO %zu, HHHO %zu, HHOO %zu, "
                  "HHHHOO %zu), %zu of them passes; %zu mutants differ\n",
                  tally->made, tally->compiled, tally->compared, tally->by_size[0],
                  tally->by_size[1], tally->by_size[2], tally->by_size[3], tally->passing,
                  tally->differences);
    fflush(stdout);
}

static void compare(void *context, const struct mutant *mutant)
{
    struct tally *tally = context;
    if (tally->made && tally->made % PRINT_EVERY == 0)
        print_tally(tally);
    tally->made++;
    char *path = test_format("%s/mutant.c", tally->folder), *diagnostics = NULL;
    struct error error;
    scratch_write(tally->folder, "mutant.c", mutant->source);
    struct solution *solution = solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
    free(diagnostics);
    free(path);
    if (!solution)
        return;
    struct child child;
    assert_true(child_start(&child, compare_sizes, solution, CHILD_KEEPS_STDERR, &error));
    struct comparison comparison;
    bool differs = false;
    for (size_t size = 0; child_receive(child.socket, &comparison, sizeof comparison); size++) {
        tally->compared++;
        tally->by_size[size]++;
        tally->seen |= comparison.plain.broken;
        tally->passing += !(comparison.plain.broken & RULES_ALWAYS_REQUIRED);
        if (!differs && !agree(comparison.plain, comparison.reduced)) {
            differs = true;
            report_difference(tally, mutant, size, comparison);
        }
    }
    if (child_reap(&child, true) != 0) {
        print_error("A search died:\n");
        report_difference(tally, mutant, 0, (struct comparison){ .plain.broken = 0 });
    }
    tally->compiled++;
    solution_free(solution);
}

static void reductions_change_no_verdict_of_a_mutated_file(void **state)
{
    struct tally tally = { .wanted = *(size_t *)*state, .folder = scratch_create() };
    mutants_visit(tally.wanted, compare, &tally);
    print_tally(&tally);
    assert_int_equal(tally.differences, 0); /* which leaves the folder to be looked at */
    scratch_remove(tally.folder);
    assert_true(tally.compared >= tally.wanted);
    assert_true(tally.seen & RULES_ALWAYS_REQUIRED);
}

int main(int argc, char **argv)
{
    size_t mutants = argc > 1 ? strtoul(argv[1], NULL, 10) : USUAL_MUTANTS;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(reductions_change_no_verdict_of_a_mutated_file, &mutants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
