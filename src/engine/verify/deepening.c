/* The child's side of `verify`: one search after another, each a molecule larger. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/memory.h"
#include "engine/run/run.h"
#include "engine/verify/proof.h"
#include "model/scenario/arrival_cursor.h"
#include "strategies/catalog.h"

enum {
    USUAL_TIME = 9 * SECOND, /* leaves one of ten seconds to compile and report */
    ASKED_TIME = 120 * SECOND,
    UPDATE_EVERY = 100 * MILLISECOND,
    SHORTENING_STATES = 150000,
    MEMORY_MB = 2048,
};

struct deepening {
    const struct verify_request *request;
    struct problem problem;
    struct checker *checker;
    struct proof proof;
    int socket;
    int64_t time_limit, deadline, next_update;
    uint64_t earlier_states;
};

static void send_proof(const struct deepening *deepening)
{
    child_send(deepening->socket, &deepening->proof, sizeof deepening->proof);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const struct trace *trace = &deepening->proof.counterexamples[rule].trace;
        child_send(deepening->socket, trace->moves, trace->length * sizeof *trace->moves);
    }
}

static bool keep_going(void *context, uint64_t states)
{
    struct deepening *deepening = context;
    const int64_t now = clock_now();
    if (now >= deepening->deadline)
        return error_limit(&deepening->proof.stop, "the search reached its time limit of %s",
                           duration_format(deepening->time_limit).text);
    if (now < deepening->next_update)
        return true;
    deepening->next_update = now + UPDATE_EVERY;
    deepening->proof.states = deepening->earlier_states + states;
    send_proof(deepening);
    return !child_readable(deepening->socket, 0) ||
           error_limit(&deepening->proof.stop, "the search was interrupted");
}

static bool keep_shortening(void *context, uint64_t states)
{
    return states < SHORTENING_STATES && keep_going(context, 0);
}

/* Arrays grow by doubling, so leave room for the old one beside the new. */
static size_t memory_limit(void)
{
    size_t room = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0 && addresses.rlim_cur < room)
        room = addresses.rlim_cur;
    return room / 3 < (size_t)MEMORY_MB << 20 ? room / 3 : (size_t)MEMORY_MB << 20;
}

static struct search search_for(struct deepening *deepening, const int *atoms, rule_set wanted)
{
    struct search search = {
        .wanted = wanted,
        .spurious = deepening->request->scenario->spurious,
        .closing = deepening->request->closing,
        .memory_limit = memory_limit(),
        .keep_going = keep_going,
        .context = deepening,
    };
    memcpy(search.atoms, atoms, sizeof search.atoms);
    return search;
}

static void keep_failures(struct deepening *deepening, const struct search *search,
                          struct findings *findings)
{
    struct proof *proof = &deepening->proof;
    proof->broken |= findings->broken;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct counterexample *example = &proof->counterexamples[rule];
        if (!(findings->broken & RULE_BIT(rule)))
            continue;
        free(example->trace.moves);
        *example = (struct counterexample){ proof->searching, { 0 }, findings->traces[rule] };
        memcpy(example->atoms, search->atoms, sizeof example->atoms);
    }
}

static enum rule shortest_rule(const struct proof *proof, rule_set among)
{
    enum rule best = (enum rule)__builtin_ctz(among);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if ((among & RULE_BIT(rule)) &&
            proof->counterexamples[rule].trace.length < proof->counterexamples[best].trace.length)
            best = (enum rule)rule;
    return best;
}

/* The first required rule to break is the one to report, or failing that the first advisory one.
 * A reduced search takes steps that the failure does not need, so look again a step at a time. */
static void choose_failure(struct deepening *deepening, const int *atoms, rule_set fresh)
{
    struct proof *proof = &deepening->proof;
    if (fresh & proof->required)
        fresh &= proof->required;
    if (!fresh || (proof->reported != RULE_COUNT &&
                   ((proof->required & RULE_BIT(proof->reported)) || !(fresh & proof->required))))
        return;
    proof->reported = shortest_rule(proof, fresh);
    proof->shortest = false;
    /* An endless loop costs a second each time that it is met. */
    if (proof->reported == RULE_SPIN ||
        strcmp(proof->counterexamples[proof->reported].trace.fault.text, FAULT_ENDLESS_LOOP) == 0)
        return;

    struct search search = search_for(
        deepening, atoms, proof->reported == RULE_ORDER ? fresh : fresh & ~RULE_BIT(RULE_SPIN));
    search.mode = SEARCH_SHORTEST;
    search.keep_going = keep_shortening;
    struct findings findings = checker_search(deepening->checker, &search);
    keep_failures(deepening, &search, &findings);
    if (findings.broken) {
        proof->reported = shortest_rule(proof, findings.broken);
        proof->shortest = true;
    }
}

/* True if whatever was not found broken holds for these atoms. */
static bool search_once(struct deepening *deepening, const int *atoms, rule_set wanted)
{
    struct proof *proof = &deepening->proof;
    if (!wanted)
        return true;
    const struct search search = search_for(deepening, atoms, wanted);
    struct findings findings = checker_search(deepening->checker, &search);
    proof->states = deepening->earlier_states += findings.states;
    if (findings.warning)
        snprintf(proof->warning, sizeof proof->warning, "line %d: %s", findings.warning_line,
                 findings.warning);
    keep_failures(deepening, &search, &findings);
    choose_failure(deepening, atoms, findings.broken);

    if (findings.coverage == COVERAGE_LIMIT)
        proof->stop = findings.limit;
    if (findings.coverage == COVERAGE_DEAD_ENDS)
        error_limit(&proof->stop, "runs that %s cannot be followed to their end",
                    proof->broken & RULE_BIT(RULE_CRASH) ? "crash" : "release for ever");
    return findings.coverage == COVERAGE_WHOLE || findings.broken == wanted;
}

static bool search_atoms(struct deepening *deepening, const int *atoms)
{
    struct proof *proof = &deepening->proof;
    int total = 0;
    for (int e = 0; e < MAX_ELEMENTS; e++)
        total += atoms[e];
    if (total > MAX_SEARCH_ATOMS)
        return error_limit(&proof->stop, "the limit of a search is %d atoms", MAX_SEARCH_ATOMS);
    const rule_set open = proof->checked & ~proof->broken;
    return search_once(deepening, atoms, open & ~RULE_BIT(RULE_ORDER)) &&
           search_once(deepening, atoms, open & RULE_BIT(RULE_ORDER));
}

/* Every way to add `groups` more allowed groups, of composition `first` or later, to `atoms`. */
static bool search_mixes(struct deepening *deepening, int *atoms, int groups, int first)
{
    const struct molecule *molecule = &deepening->problem.molecule;
    bool whole = groups > 0 || search_atoms(deepening, atoms);
    for (int c = first; whole && groups > 0 && c < molecule->compositions; c++) {
        for (int e = 0; e < molecule->elements; e++)
            atoms[e] += molecule->need[c][e];
        whole = search_mixes(deepening, atoms, groups - 1, c);
        for (int e = 0; e < molecule->elements; e++)
            atoms[e] -= molecule->need[c][e];
    }
    return whole;
}

/* Every size is whole molecules, as LeetCode's inputs are, so a file that a spare atom holds up
 * would pass unremarked. */
static void try_spare_atoms(struct deepening *deepening)
{
    static const char *const arrivals[] = { "HHHO", "HHOO", "HHHHO", "HHHOO" };
    struct proof *proof = &deepening->proof;
    for (size_t i = 0; i < ARRAY_LEN(arrivals) && !*proof->stalls; i++) {
        int atoms[MAX_ELEMENTS] = { 0 };
        for (const char *at = arrivals[i]; *at; at++)
            atoms[molecule_element(&deepening->problem.molecule, (char[]){ *at, '\0' })]++;
        const struct search search = search_for(deepening, atoms, RULE_BIT(RULE_PROGRESS));
        struct findings findings = checker_search(deepening->checker, &search);
        if (findings.broken)
            snprintf(proof->stalls, sizeof proof->stalls, "%s", arrivals[i]);
        findings_free(&findings);
    }
}

static void deepen(struct deepening *deepening)
{
    struct proof *proof = &deepening->proof;
    const int asked = deepening->request->molecules;
    while (proof->covered < (asked ? asked : USUAL_BOUND)) {
        int atoms[MAX_ELEMENTS] = { 0 };
        proof->searching = proof->covered + 1;
        if (!search_mixes(deepening, atoms, proof->searching, 0))
            return;
        proof->covered = proof->searching;
        proof->any = true;
        proof->reached = proof->covered >= (asked ? asked : LEAST_BOUND);
        if (proof->covered == 2 && deepening->request->solution &&
            !(proof->broken & proof->required))
            try_spare_atoms(deepening);
        send_proof(deepening);
    }
}

static void search_arrivals(struct deepening *deepening)
{
    const struct molecule *molecule = &deepening->problem.molecule;
    struct proof *proof = &deepening->proof;
    int atoms[MAX_ELEMENTS] = { 0 }, spare[MAX_ELEMENTS];
    struct arrival_cursor cursor = arrival_cursor_start(deepening->request->scenario);
    for (struct arrival next;
         cursor.delivered <= MAX_SEARCH_ATOMS && arrival_cursor_next(&cursor, &next);)
        atoms[next.element]++;
    memcpy(spare, atoms, sizeof spare);
    for (int c; (c = molecule_pick(molecule, spare, 0)) >= 0; proof->searching++)
        for (int e = 0; e < molecule->elements; e++)
            spare[e] -= molecule->need[c][e];
    proof->any = proof->reached = search_atoms(deepening, atoms);
    proof->covered = proof->any ? proof->searching : 0;
}

void deepening_main(int socket, void *context)
{
    const struct verify_request *request = context;
    const struct run_setup setup = { .scenario = request->scenario, .solution = request->solution };
    const struct rules_config rules = run_rules(&setup);
    const bool bounded = request->molecules || request->own_arrivals;
    const int64_t usual_time = bounded ? ASKED_TIME : USUAL_TIME;
    struct deepening deepening = {
        .request = request,
        .problem = run_problem(request->scenario),
        .proof = { .checked = rules.checked & (rules.required | ~RULE_BIT(RULE_ORDER)),
                   .required = rules.required,
                   .reported = RULE_COUNT },
        .socket = socket,
        .time_limit = request->timeout ? request->timeout : usual_time,
    };
    deepening.deadline = clock_now() + deepening.time_limit;
    deepening.next_update = clock_now() + UPDATE_EVERY;

    const struct program *program =
        request->solution
            ? solution_load(request->solution, &deepening.problem, &deepening.proof.stop)
            : catalog_find(request->scenario->strategy)->program;
    deepening.proof.refused = !program;
    if (program) {
        deepening.checker = checker_new(program, &deepening.problem);
        if (request->own_arrivals)
            search_arrivals(&deepening);
        else
            deepen(&deepening);
    }
    deepening.proof.finished = true;
    send_proof(&deepening);
}
