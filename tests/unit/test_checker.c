/* The reduced search against the plain one, which takes every step that the machine can. */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/coroutines.h"
#include "engine/checker/search.h"
#include "program/libc/unset.h"
#include "strategies/catalog.h"

#define ORDER RULE_BIT(RULE_ORDER)

enum change { UNCHANGED, DROPPED, DOUBLED, SIGNALS, TRIES, TIMES_OUT, POLLS };

/* A mutant is a built-in strategy with the calls on one line changed on their way to the machine.
 * Calls on mutexes are left alone: a search of a built-in takes it to be free of races. */
static struct {
    const struct program *original;
    const struct host_type *machine;
    struct host_type type;
    int line;
    enum change change;
} mutant;

static int mutated_call(struct host *host)
{
    const struct call call = host->call;
    switch (call.line == mutant.line ? mutant.change : UNCHANGED) {
    case DROPPED:
        return 0;
    case DOUBLED:
        mutant.machine->perform(host);
        host->call = call;
        break;
    case SIGNALS:
        host->call.op = OP_SIGNAL;
        break;
    case TRIES:
        host->call.op = OP_SEM_TRYWAIT;
        break;
    case TIMES_OUT:
        host->call.argument = CALL_TIMED;
        break;
    case POLLS:
        host->call = (struct call){ .op = OP_UNLOCK, .object = call.other };
        mutant.machine->perform(host);
        host->call = (struct call){ .op = OP_LOCK, .object = call.other };
        break;
    case UNCHANGED:
        break;
    }
    return mutant.machine->perform(host);
}

static void mutated_join(struct water *water, struct atom *me)
{
    struct host *host = host_current();
    mutant.machine = host->type;
    mutant.type = *host->type;
    mutant.type.perform = mutated_call;
    host->type = &mutant.type;
    mutant.original->join(water, me);
}

static struct findings search(const struct program *program, struct search request)
{
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    assert_true(molecule_parse(&problem.molecule, "H2O", &error));
    struct checker *checker = checker_new(program, &problem);
    if (!request.memory_limit)
        request.memory_limit = (size_t)1 << 30;
    const struct findings findings = checker_search(checker, &request);
    checker_free(checker);
    return findings;
}

static rule_set broken(const struct program *program, struct search request)
{
    struct findings findings = search(program, request);
    assert_true(findings.coverage == COVERAGE_WHOLE || findings.broken == request.wanted);
    findings_free(&findings);
    return findings.broken;
}

/* Returns the rules that break. */
static rule_set compare(const char *name, const struct program *program, struct search request)
{
    const rule_set wanted = request.wanted;
    request.mode = SEARCH_PLAIN;
    const rule_set truth = broken(program, request);
    request.mode = SEARCH_REDUCED;
    request.no_symmetry = false;
    request.wanted = wanted & ~ORDER;
    rule_set found = broken(program, request);
    request.wanted = ORDER;
    found |= wanted & ORDER ? broken(program, request) : 0;
    if (found != truth)
        test_fail("%s, line %d, change %d, %d H and %d O: reduced %#x, plain %#x", name,
                  mutant.line, mutant.change, request.atoms[0], request.atoms[1], found, truth);
    return truth;
}

static rule_set compare_sizes(const char *name, const struct program *program, bool spurious)
{
    /* A plain search of two molecules is too slow for the designs that take a lock twice. */
    const bool heavy = strstr("monitor turnstile fifo h2osync baton", name) != NULL;
    return compare(name, program,
                   (struct search){ .no_symmetry = true,
                                    .atoms = { 2, 1 },
                                    .wanted = RULES_ALL,
                                    .spurious = spurious }) |
           compare(name, program,
                   (struct search){ .atoms = { 3, 1 },
                                    .wanted = heavy ? RULES_ALL & ~ORDER : RULES_ALL }) |
           compare(name, program,
                   (struct search){
                       .atoms = { heavy ? 2 : SEARCH_BOUND(4, 2), SEARCH_BOUND(2, heavy ? 1 : 2) },
                       .wanted = heavy ? RULES_ALL : RULES_ALL & ~ORDER });
}

static void reductions_change_no_verdict_of_a_built_in(void **state)
{
    (void)state;
    const struct strategy *strategy;
    for (size_t i = 0; (strategy = catalog_at(i)); i++)
        compare_sizes(strategy->name, strategy->program, true);
}

static void reductions_change_no_verdict_of_a_mutant(void **state)
{
    (void)state;
    static const char *const originals[] = { "barrier", "own-permit", "eager", "monitor",
                                             "turnstile" };
    static const struct {
        const char *call;
        enum change change;
    } changes[] = {
        { "sem_wait(", DROPPED },       { "sem_wait(", DOUBLED },
        { "sem_wait(", TRIES },         { "sem_wait(", TIMES_OUT },
        { "sem_post(", DROPPED },       { "sem_post(", DOUBLED },
        { "barrier_wait(", DROPPED },   { "cond_wait(", TIMES_OUT },
        { "cond_wait(", POLLS },        { "cond_wait(", DOUBLED },
        { "cond_broadcast(", DROPPED }, { "cond_broadcast(", SIGNALS },
        { "release(", DROPPED },
    };
    rule_set seen = 0;
    int mutants = 0;
    for (size_t i = 0; i < ARRAY_LEN(originals); i++) {
        const struct strategy *strategy = catalog_find(originals[i]);
        struct program program = *(mutant.original = strategy->program);
        program.join = mutated_join;
        char *source = catalog_source(strategy), *rest = source;
        mutant.line = 1;
        for (const char *line; (line = strsep(&rest, "\n")); mutant.line++)
            for (size_t c = 0; c < ARRAY_LEN(changes); c++)
                if (strstr(line, changes[c].call)) {
                    mutant.change = changes[c].change;
                    seen |= compare_sizes(strategy->name, &program, false);
                    mutants++;
                }
        free(source);
    }
    assert_true(mutants >= 50);
    assert_int_equal(seen, RULE_BIT(RULE_COMPOSITION) | RULE_BIT(RULE_BOUNDARY) |
                               RULE_BIT(RULE_PROGRESS) | RULE_BIT(RULE_QUORUM) |
                               RULE_BIT(RULE_OWN_RELEASE) | SEARCH_BOUND(ORDER, 0) |
                               RULE_BIT(RULE_SPIN));
}

static void the_shortest_search_finds_a_shortest_schedule(void **state)
{
    (void)state;
    static const char *const names[] = { "early-permit", "early-reset", "no-gates", "no-sync" };
    for (size_t i = 0; i < ARRAY_LEN(names); i++) {
        struct search request = { .atoms = { 4, 2 }, .wanted = RULE_BIT(RULE_COMPOSITION) };
        request.mode = SEARCH_PLAIN;
        struct findings plain = search(catalog_find(names[i])->program, request);
        request.mode = SEARCH_SHORTEST;
        struct findings shortest = search(catalog_find(names[i])->program, request);
        assert_int_not_equal(plain.traces[RULE_COMPOSITION].length, 0);
        assert_int_equal(shortest.traces[RULE_COMPOSITION].length,
                         plain.traces[RULE_COMPOSITION].length);
        findings_free(&plain);
        findings_free(&shortest);
    }
}

static void a_search_stops_at_its_memory_limit(void **state)
{
    (void)state;
    const struct findings findings =
        search(catalog_find("monitor")->program, (struct search){ .atoms = { 12, 6 },
                                                                  .wanted = RULES_ALWAYS_REQUIRED,
                                                                  .memory_limit = 1 << 20 });
    assert_int_equal(findings.coverage, COVERAGE_LIMIT);
    assert_matches(findings.limit.text, "memory limit of 1 MB");
}

static void an_int_over_half_a_pointer_is_no_pointer(void **state)
{
    (void)state;
    const uint32_t ints[] = { 0, 1000000000, INT32_MAX, UNSET_WORD, (uint32_t)-1000000 };
    struct coroutines *sets[4];
    for (size_t set = 0; set < ARRAY_LEN(sets); set++) {
        sets[set] = coroutines_new(catalog_find("monitor")->program, 3 + set);
        const uintptr_t base = (uintptr_t)sets[set]->base;
        const uintptr_t end = base + sets[set]->stride * sets[set]->count;
        assert_int_equal(base >> 32, end >> 32);
        assert_in_range((uint32_t)base, 0xe0000000, 0xf0000000);
        for (size_t i = 0; i < ARRAY_LEN(ints); i++)
            assert_int_equal(coroutines_owner(sets[set], base >> 32 << 32 | ints[i]), -1);
    }
    for (size_t set = 0; set < ARRAY_LEN(sets); set++)
        coroutines_free(sets[set]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_change_no_verdict_of_a_built_in),
        cmocka_unit_test(reductions_change_no_verdict_of_a_mutant),
        cmocka_unit_test(the_shortest_search_finds_a_shortest_schedule),
        cmocka_unit_test(a_search_stops_at_its_memory_limit),
        cmocka_unit_test(an_int_over_half_a_pointer_is_no_pointer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
