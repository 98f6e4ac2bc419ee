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
    USUAL_TIME = 9 * SECOND, /* with compiling and telling, ten */
    ASKED_TIME = 120 * SECOND,
    NEWS_EVERY = 100 * MILLISECOND,
    SHORTENING_STATES = 150000,
    MEMORY_MB = 2048,
};

struct prover {
    const struct verify_request *question;
    struct problem problem;
    struct explorer *explorer;
    struct proof proof;
    int socket;
    int64_t time_limit, deadline, next_news;
    uint64_t earlier_states;
};

static void send_news(const struct prover *prover)
{
    child_send(prover->socket, &prover->proof, sizeof prover->proof);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const struct witness *witness = &prover->proof.counterexamples[rule].witness;
        child_send(prover->socket, witness->moves, witness->length * sizeof *witness->moves);
    }
}

static bool keep_going(void *context, uint64_t states)
{
    struct prover *prover = context;
    const int64_t now = clock_now();
    if (now >= prover->deadline)
        return error_limit(&prover->proof.stop, "the search reached its time limit of %s",
                           duration_format(prover->time_limit).text);
    if (now < prover->next_news)
        return true;
    prover->next_news = now + NEWS_EVERY;
    prover->proof.states = prover->earlier_states + states;
    send_news(prover);
    return !child_readable(prover->socket, 0) ||
           error_limit(&prover->proof.stop, "the search was interrupted");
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

static struct search search_for(struct prover *prover, const int *atoms, rule_set wanted)
{
    struct search search = {
        .wanted = wanted,
        .spurious = prover->question->scenario->spurious,
        .closing = prover->question->closing,
        .memory_limit = memory_limit(),
        .keep_going = keep_going,
        .context = prover,
    };
    memcpy(search.atoms, atoms, sizeof search.atoms);
    return search;
}

static void keep_failures(struct prover *prover, const struct search *search,
                          struct findings *findings)
{
    struct proof *proof = &prover->proof;
    proof->broken |= findings->broken;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct counterexample *example = &proof->counterexamples[rule];
        if (!(findings->broken & RULE_BIT(rule)))
            continue;
        free(example->witness.moves);
        *example = (struct counterexample){ proof->searching, { 0 }, findings->witnesses[rule] };
        memcpy(example->atoms, search->atoms, sizeof example->atoms);
    }
}

static enum rule quickest(const struct proof *proof, rule_set among)
{
    enum rule best = (enum rule)__builtin_ctz(among);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if ((among & RULE_BIT(rule)) && proof->counterexamples[rule].witness.length <
                                            proof->counterexamples[best].witness.length)
            best = (enum rule)rule;
    return best;
}

/* The first required rule to break is the one to tell, or failing that the first advisory one.
 * A reduced search takes steps that the failure does not need, so look again a step at a time. */
static void choose_failure(struct prover *prover, const int *atoms, rule_set fresh)
{
    struct proof *proof = &prover->proof;
    if (fresh & proof->required)
        fresh &= proof->required;
    if (!fresh || (proof->told != RULE_COUNT &&
                   ((proof->required & RULE_BIT(proof->told)) || !(fresh & proof->required))))
        return;
    proof->told = quickest(proof, fresh);
    proof->shortest = false;
    /* An endless loop costs a second each time that it is met. */
    if (proof->told == RULE_SPIN ||
        strcmp(proof->counterexamples[proof->told].witness.words.text, FAULT_ENDLESS_LOOP) == 0)
        return;

    struct search search =
        search_for(prover, atoms, proof->told == RULE_ORDER ? fresh : fresh & ~RULE_BIT(RULE_SPIN));
    search.mode = SEARCH_SHORTEST;
    search.keep_going = keep_shortening;
    struct findings findings = explorer_search(prover->explorer, &search);
    keep_failures(prover, &search, &findings);
    if (findings.broken) {
        proof->told = quickest(proof, findings.broken);
        proof->shortest = true;
    }
}

/* True if whatever was not found broken holds for these atoms. */
static bool search_once(struct prover *prover, const int *atoms, rule_set wanted)
{
    struct proof *proof = &prover->proof;
    if (!wanted)
        return true;
    const struct search search = search_for(prover, atoms, wanted);
    struct findings findings = explorer_search(prover->explorer, &search);
    proof->states = prover->earlier_states += findings.states;
    if (findings.warning)
        snprintf(proof->warning, sizeof proof->warning, "line %d: %s", findings.warning_line,
                 findings.warning);
    keep_failures(prover, &search, &findings);
    choose_failure(prover, atoms, findings.broken);

    if (findings.coverage == COVERAGE_LIMIT)
        proof->stop = findings.limit;
    if (findings.coverage == COVERAGE_DEAD_ENDS)
        error_limit(&proof->stop, "runs that %s cannot be followed to their end",
                    proof->broken & RULE_BIT(RULE_CRASH) ? "crash" : "release for ever");
    return findings.coverage == COVERAGE_WHOLE || findings.broken == wanted;
}

static bool search_atoms(struct prover *prover, const int *atoms)
{
    struct proof *proof = &prover->proof;
    int total = 0;
    for (int e = 0; e < MAX_ELEMENTS; e++)
        total += atoms[e];
    if (total > MAX_SEARCH_ATOMS)
        return error_limit(&proof->stop, "the limit of a search is %d atoms", MAX_SEARCH_ATOMS);
    const rule_set open = proof->checked & ~proof->broken;
    return search_once(prover, atoms, open & ~RULE_BIT(RULE_ORDER)) &&
           search_once(prover, atoms, open & RULE_BIT(RULE_ORDER));
}

/* Every way to add `groups` more allowed groups, of composition `first` or later, to `atoms`. */
static bool search_mixes(struct prover *prover, int *atoms, int groups, int first)
{
    const struct molecule *molecule = &prover->problem.molecule;
    bool whole = groups > 0 || search_atoms(prover, atoms);
    for (int c = first; whole && groups > 0 && c < molecule->compositions; c++) {
        for (int e = 0; e < molecule->elements; e++)
            atoms[e] += molecule->need[c][e];
        whole = search_mixes(prover, atoms, groups - 1, c);
        for (int e = 0; e < molecule->elements; e++)
            atoms[e] -= molecule->need[c][e];
    }
    return whole;
}

/* Every size is whole molecules, as LeetCode's inputs are, so a file that a spare atom holds up
 * would pass unremarked. */
static void try_spare_atoms(struct prover *prover)
{
    static const char *const arrivals[] = { "HHHO", "HHOO", "HHHHO", "HHHOO" };
    struct proof *proof = &prover->proof;
    for (size_t i = 0; i < ARRAY_LEN(arrivals) && !*proof->stalls; i++) {
        int atoms[MAX_ELEMENTS] = { 0 };
        for (const char *at = arrivals[i]; *at; at++)
            atoms[molecule_element(&prover->problem.molecule, (char[]){ *at, '\0' })]++;
        const struct search search = search_for(prover, atoms, RULE_BIT(RULE_PROGRESS));
        struct findings findings = explorer_search(prover->explorer, &search);
        if (findings.broken)
            snprintf(proof->stalls, sizeof proof->stalls, "%s", arrivals[i]);
        findings_free(&findings);
    }
}

static void deepen(struct prover *prover)
{
    struct proof *proof = &prover->proof;
    const int asked = prover->question->molecules;
    while (proof->covered < (asked ? asked : USUAL_BOUND)) {
        int atoms[MAX_ELEMENTS] = { 0 };
        proof->searching = proof->covered + 1;
        if (!search_mixes(prover, atoms, proof->searching, 0))
            return;
        proof->covered = proof->searching;
        proof->any = true;
        proof->reached = proof->covered >= (asked ? asked : LEAST_BOUND);
        if (proof->covered == 2 && prover->question->solution && !(proof->broken & proof->required))
            try_spare_atoms(prover);
        send_news(prover);
    }
}

static void search_arrivals(struct prover *prover)
{
    const struct molecule *molecule = &prover->problem.molecule;
    struct proof *proof = &prover->proof;
    int atoms[MAX_ELEMENTS] = { 0 }, spare[MAX_ELEMENTS];
    struct arrival_cursor cursor = arrival_cursor_start(prover->question->scenario);
    for (struct arrival next;
         cursor.delivered <= MAX_SEARCH_ATOMS && arrival_cursor_next(&cursor, &next);)
        atoms[next.element]++;
    memcpy(spare, atoms, sizeof spare);
    for (int c; (c = molecule_pick(molecule, spare, 0)) >= 0; proof->searching++)
        for (int e = 0; e < molecule->elements; e++)
            spare[e] -= molecule->need[c][e];
    proof->any = proof->reached = search_atoms(prover, atoms);
    proof->covered = proof->any ? proof->searching : 0;
}

void prover_work(int socket, void *context)
{
    const struct verify_request *question = context;
    const struct run_setup setup = { .scenario = question->scenario,
                                     .solution = question->solution };
    const struct rules_config rules = run_rules(&setup);
    const bool bounded = question->molecules || question->own_arrivals;
    const int64_t usual_time = bounded ? ASKED_TIME : USUAL_TIME;
    struct prover prover = {
        .question = question,
        .problem = run_problem(question->scenario),
        .proof = { .checked = rules.checked & (rules.required | ~RULE_BIT(RULE_ORDER)),
                   .required = rules.required,
                   .told = RULE_COUNT },
        .socket = socket,
        .time_limit = question->timeout ? question->timeout : usual_time,
    };
    prover.deadline = clock_now() + prover.time_limit;
    prover.next_news = clock_now() + NEWS_EVERY;

    const struct program *program =
        question->solution ? solution_load(question->solution, &prover.problem, &prover.proof.stop)
                           : catalog_find(question->scenario->strategy)->program;
    prover.proof.refused = !program;
    if (program) {
        prover.explorer = explorer_new(program, &prover.problem);
        if (question->own_arrivals)
            search_arrivals(&prover);
        else
            deepen(&prover);
    }
    prover.proof.finished = true;
    send_news(&prover);
}
