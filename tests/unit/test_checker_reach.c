/* How many states a user's file takes, and what is said when they have no end. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/memory.h"
#include "engine/checker/search.h"
#include "program/loader/solution.h"
#include "support/scratch.h"

struct job {
    const struct solution *solution;
    int molecules;
    uint64_t most_states;
};

static bool keep_going(void *context, uint64_t states)
{
    return states < ((const struct job *)context)->most_states;
}

static void search_in_child(int socket, void *context)
{
    struct job *job = context;
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    const struct program *program = molecule_parse(&problem.molecule, "H2O", &error)
                                        ? solution_load(job->solution, &problem, &error)
                                        : NULL;
    if (!program)
        return;
    const struct search search = { .atoms = { 2 * job->molecules, job->molecules },
                                   .wanted = RULES_ALWAYS_REQUIRED,
                                   .memory_limit = (size_t)1 << 30,
                                   .keep_going = keep_going,
                                   .context = job };
    struct checker *checker = checker_new(program, &problem);
    struct findings findings = checker_search(checker, &search);
    findings_free(&findings);
    checker_free(checker);
    child_send(socket, &findings, sizeof findings);
}

/* The findings have no traces. */
static struct findings search(const char *path, int molecules, uint64_t most_states)
{
    char *diagnostics = NULL;
    struct error error;
    struct solution *solution = solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
    assert_non_null(solution);
    struct job job = { solution, molecules, most_states };
    struct child child;
    struct findings findings;
    assert_true(child_start(&child, search_in_child, &job, CHILD_KEEPS_STDERR, &error));
    assert_true(child_receive(child.socket, &findings, sizeof findings));
    child_reap(&child, true);
    solution_free(solution);
    return findings;
}

static void each_reduction_keeps_its_kind_of_file_small(void **state)
{
    (void)state;
    static const struct {
        const char *path;
        uint64_t most_states;
    } cases[] = {
        { "tests/solutions/ok_numbered_atoms.c", 1500 },  /* dead values */
        { "tests/solutions/ok_downey.c", 1000 },          /* a semaphore as a lock */
        { "tests/solutions/ok_heap_nodes.c", 3000 },      /* freeing at once */
        { "tests/solutions/ok_ticket_monitor.c", 600 },   /* futile wake-ups */
        { "tests/solutions/warn_packed_counts.c", 1500 }, /* a read joined to its swap */
        { "tests/solutions/ok_lazy_monitor.c", 1000 },    /* set-up under pthread_once() */
        { "tests/solutions/ok_once.c", 400 },             /* by a thread that it starts */
        { "tests/solutions/ok_set_up_in_main.c", 600 },   /* and in main() */
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct findings findings = search(cases[i].path, 3, cases[i].most_states);
        if (findings.coverage != COVERAGE_WHOLE || findings.broken)
            test_fail("%s is not proved in %d states", cases[i].path, (int)cases[i].most_states);
    }
}

/* With every release begun at once these three begin together, and only `boundary` breaks. */
static void a_failure_that_needs_a_late_release_is_found(void **state)
{
    scratch_write(*state, "late.c",
                  "sem_t h, o; pthread_barrier_t trio;\n"
                  "void h2oCreate(void) { sem_init(&h, 0, 2); sem_init(&o, 0, 1);\n"
                  "    pthread_barrier_init(&trio, 0, 3); }\n"
                  "#define PASS(door) sem_wait(door); pthread_barrier_wait(&trio); sem_post(door)\n"
                  "void hydrogen(void) { PASS(&h); releaseHydrogen(); }\n"
                  "void oxygen(void) { PASS(&o); releaseOxygen(); }\n");
    char *path = test_format("%s/late.c", (const char *)*state);
    assert_int_equal(search(path, 2, 20000).broken,
                     RULE_BIT(RULE_COMPOSITION) | RULE_BIT(RULE_BOUNDARY));
    free(path);
}

/* Only a swap that fails goes wrong, and none would if each were joined to its read. */
static void what_follows_a_failed_swap_is_searched(void **state)
{
    static const struct {
        const char *strength, *on_failure;
        rule_set broken;
    } cases[] = {
        { "strong", "", 0 },
        { "weak", "seen = n;", 0 },
        { "strong", "if (seen == 2) return;", RULE_BIT(RULE_PROGRESS) },
        { "strong", "seen = first;", RULE_BIT(RULE_PROGRESS) },
        { "strong", "lost = true;", RULE_BIT(RULE_PROGRESS) },
        { "weak", "if (seen == first) return;", RULE_BIT(RULE_PROGRESS) },
        { "strong", "losses++;", RULE_BIT(RULE_RACE) },
    };
    char *path = test_format("%s/swaps.c", (const char *)*state);
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *source =
            test_format("atomic_int n; int losses; void pass(void (*release)(void)) {\n"
                        "    int first = n, seen = first; bool lost = false;\n"
                        "    while (!atomic_compare_exchange_%s(&n, &seen, seen + 1)) { %s }\n"
                        "    while (n < 3) sched_yield();\n"
                        "    if (!lost) release(); }\n"
                        "void hydrogen(void) { pass(releaseHydrogen); }\n"
                        "void oxygen(void) { pass(releaseOxygen); }\n",
                        cases[i].strength, cases[i].on_failure);
        scratch_write(*state, "swaps.c", source);
        const struct findings findings = search(path, 1, 20000);
        assert_int_equal(findings.broken, cases[i].broken);
        assert_true(findings.coverage == COVERAGE_WHOLE);
        free(source);
    }
    free(path);
}

static void a_search_that_cannot_finish_names_what_grows(void **state)
{
    static const char *const cases[][2] = {
        { "for (int n = 0; sem_trywait(&o); n++) sched_yield();", "^n keeps growing .line 3.$" },
        { "while (sem_trywait(&o)) tries++;", "^tries keeps growing$" },
    };
    char *path = test_format("%s/grows.c", (const char *)*state);
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *source = test_format("sem_t o; int tries;\n"
                                   "void hydrogen(void) { releaseHydrogen(); sem_post(&o); }\n"
                                   "void oxygen(void) { %s sem_wait(&o); releaseOxygen(); }\n",
                                   cases[i][0]);
        scratch_write(*state, "grows.c", source);
        assert_matches(search(path, 1, 4000).growing, cases[i][1]);
        free(source);
    }
    free(path);
}

static void a_search_that_is_only_large_blames_nothing(void **state)
{
    (void)state;
    const struct findings findings = search("tests/solutions/ok_signal_each.c", 5, 2000);
    assert_int_equal(findings.coverage, COVERAGE_STOPPED);
    assert_string_equal(findings.growing, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_reduction_keeps_its_kind_of_file_small),
        SCRATCH_TEST(a_failure_that_needs_a_late_release_is_found),
        SCRATCH_TEST(what_follows_a_failed_swap_is_searched),
        SCRATCH_TEST(a_search_that_cannot_finish_names_what_grows),
        cmocka_unit_test(a_search_that_is_only_large_blames_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
