/* The reduced search against the plain one on users' files, where each access is a step too. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/memory.h"
#include "engine/checker/search.h"
#include "program/loader/solution.h"

struct comparison {
    const struct solution *solution;
    rule_set reduced, plain;
    bool complete;
};

static rule_set broken(const struct program *program, const struct problem *problem,
                       enum search_mode mode, bool *complete)
{
    const struct search search = { .mode = mode,
                                   .no_symmetry = mode == SEARCH_PLAIN,
                                   .atoms = { 2, 1 },
                                   .wanted = RULES_ALL & ~RULE_BIT(RULE_ORDER),
                                   .memory_limit = (size_t)1 << 30 };
    struct checker *checker = checker_new(program, problem);
    struct findings findings = checker_search(checker, &search);
    *complete &= findings.coverage <= COVERAGE_DEAD_ENDS;
    findings_free(&findings);
    checker_free(checker);
    return findings.broken;
}

static void compare(int socket, void *context)
{
    struct comparison *comparison = context;
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    const struct program *program = molecule_parse(&problem.molecule, "H2O", &error)
                                        ? solution_load(comparison->solution, &problem, &error)
                                        : NULL;
    if (!program)
        return;
    /* A search leaves the globals as its last state had them. */
    void *globals = memory_copy(program->globals, program->globals_size);
    comparison->complete = true;
    comparison->reduced = broken(program, &problem, SEARCH_REDUCED, &comparison->complete);
    memcpy(program->globals, globals, program->globals_size);
    comparison->plain = broken(program, &problem, SEARCH_PLAIN, &comparison->complete);
    free(globals);
    child_send(socket, comparison, sizeof *comparison);
}

static void reductions_change_no_verdict_of_a_file(void **state)
{
    (void)state;
    static const char *const names[] = {
        "bug_late_unlock",     "bug_peeks_at_semaphore", "bug_no_predicate", "bug_unlocked_counter",
        "bug_node_after_wake", "ok_heap_nodes",          "ok_once",          "ok_timed_waits",
        "ok_worker",           "warn_foreign_unlock",    "warn_polling",
    };
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        char *path = test_format("tests/solutions/%s.c", names[i]), *diagnostics = NULL;
        struct error error;
        struct solution *solution =
            solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
        assert_non_null(solution);
        struct comparison comparison = { .solution = solution };
        struct child child;
        assert_true(child_start(&child, compare, &comparison, CHILD_KEEPS_STDERR, &error));
        assert_true(child_receive(child.socket, &comparison, sizeof comparison));
        child_reap(&child, true);
        assert_true(comparison.complete);
        if (comparison.reduced != comparison.plain)
            test_fail("%s: reduced %#x, plain %#x", path, comparison.reduced, comparison.plain);
        solution_free(solution);
        free(path);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_change_no_verdict_of_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
