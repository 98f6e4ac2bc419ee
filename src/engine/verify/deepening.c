/* The child's side of `verify`: one search after another, each a molecule larger, and
 * samples of what is too large to search. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "engine/run/run.h"
#include "engine/sampler/sampler.h"
#include "engine/sampler/shrink.h"
#include "engine/verify/memory_budget.h"
#include "engine/verify/replay.h"
#include "model/scenario/arrival_cursor.h"
#include "strategies/catalog.h"

enum {
    USUAL_TIME = 9 * SECOND, /* leaves one of ten seconds to compile, sample and report */
    LONG_TIME = 120 * SECOND,
    UPDATE_EVERY = 100 * MILLISECOND,
    /* With no bound asked for, a known failure leaves only this much for the other rules. */
    AFTER_FAILURE_TIME = 400 * MILLISECOND,
    AFTER_FAILURE_STATES = 50000,
    USUAL_SHORTENING_STATES = 50000,
    ASKED_SHORTENING_STATES = 150000,
};

struct deepening {
    const struct verify_request *request;
    bool bounded; /* the request says what to search */
    struct problem problem;
    struct checker *checker;
    struct proof proof;
    struct sample sample; /* a failure waits here, since a search may yet find a better one */
    int socket;
    struct memory_budget memory;
    bool interrupted, container_full;
    int64_t start, time_limit, next_update;
    uint64_t earlier_states;
    int64_t failed_at; /* when a failure was first known, or 0; and the states until then */
    uint64_t failed_after;
};

static void send_proof(const struct deepening *deepening)
{
    child_send(deepening->socket, &deepening->proof, sizeof deepening->proof);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const struct trace *trace = &deepening->proof.counterexamples[rule].trace;
        child_send(deepening->socket, trace->moves, trace->length * sizeof *trace->moves);
    }
}

/* Send the proof if that is due. False once the parent has asked for an end, or memory is short. */
static bool keep_in_touch(struct deepening *deepening)
{
    struct error *stop = &deepening->proof.stop;
    if (!deepening->container_full && clock_now() >= deepening->next_update) {
        deepening->next_update = clock_now() + UPDATE_EVERY;
        send_proof(deepening);
        deepening->interrupted = child_readable(deepening->socket, 0);
        deepening->container_full = !memory_budget_has_room(&deepening->memory, stop);
    }
    return !deepening->container_full &&
           (!deepening->interrupted || error_limit(stop, "the search was interrupted"));
}

static bool has_time(struct deepening *deepening)
{
    deepening->proof.wants_time = clock_now() - deepening->start >= deepening->time_limit;
    return !deepening->proof.wants_time ||
           error_limit(&deepening->proof.stop, "the search reached its time limit of %s",
                       duration_format(deepening->time_limit).text);
}

static bool keep_going(void *context, uint64_t states)
{
    struct deepening *deepening = context;
    struct proof *proof = &deepening->proof;
    proof->states = deepening->earlier_states + states;
    if (deepening->failed_at && (proof->states - deepening->failed_after > AFTER_FAILURE_STATES ||
                                 clock_now() - deepening->failed_at > AFTER_FAILURE_TIME))
        return error_limit(&proof->stop, "a failure was already found; --molecules %d searches on",
                           USUAL_BOUND);
    return has_time(deepening) && keep_in_touch(deepening);
}

static bool keep_shortening(void *context, uint64_t states)
{
    struct deepening *deepening = context;
    return states < (deepening->bounded ? ASKED_SHORTENING_STATES : USUAL_SHORTENING_STATES) &&
           has_time(deepening) && keep_in_touch(deepening);
}

/* Samples matter most when a search has used up the time, so they get a tenth more. */
static bool keep_sampling(void *context, uint64_t states)
{
    struct deepening *deepening = context;
    (void)states;
    return clock_now() - deepening->start < deepening->time_limit + deepening->time_limit / 10 &&
           keep_in_touch(deepening);
}

static void note_failure(struct deepening *deepening)
{
    if (deepening->bounded || deepening->failed_at)
        return;
    deepening->failed_at = clock_now();
    deepening->failed_after = deepening->earlier_states;
}

static struct search search_for(struct deepening *deepening, const int *atoms, rule_set wanted)
{
    struct search search = {
        .wanted = wanted,
        .spurious = deepening->request->scenario->spurious,
        .closing = deepening->request->closing,
        .memory_limit = deepening->memory.bytes,
        .memory_reason = deepening->memory.reason,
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
        *example = (struct counterexample){ proof->searching, .trace = findings->traces[rule] };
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
static void choose_failure(struct deepening *deepening, const struct search *reduced,
                           rule_set fresh)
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

    /* A search that stopped at its first failure may have missed a shorter one of another rule. */
    if (fresh & reduced->stop_at)
        fresh = reduced->wanted & reduced->stop_at;
    struct search search = search_for(deepening, reduced->atoms, fresh & ~RULE_BIT(RULE_SPIN));
    search.mode = SEARCH_SHORTEST;
    search.keep_going = keep_shortening;
    struct findings findings = checker_search(deepening->checker, &search);
    keep_failures(deepening, &search, &findings);
    if (findings.broken) {
        proof->reported = shortest_rule(proof, findings.broken);
        proof->shortest = true;
    } else {
        shrink(deepening->checker, &search, proof->reported, proof->searching,
               &proof->counterexamples[proof->reported]);
    }
}

/* True if whatever was not found broken holds for these atoms. */
static bool search_once(struct deepening *deepening, const int *atoms, rule_set wanted)
{
    struct proof *proof = &deepening->proof;
    if (!wanted)
        return true;
    struct search search = search_for(deepening, atoms, wanted);
    if (!deepening->bounded && !(proof->broken & proof->required))
        search.stop_at = proof->required;
    struct findings findings = checker_search(deepening->checker, &search);
    proof->states = deepening->earlier_states += findings.states;
    if (deepening->request->solution && !deepening->proof.own.known)
        deepening->proof.own = solution_own_atoms();
    proof->caveats = checker_caveats(deepening->checker);
    if (findings.warning)
        snprintf(proof->warning, sizeof proof->warning, "line %d: %s", findings.warning_line,
                 findings.warning);
    keep_failures(deepening, &search, &findings);
    choose_failure(deepening, &search, findings.broken);
    if (findings.broken & proof->required)
        note_failure(deepening);
    if (findings.coverage == COVERAGE_STOPPED && (findings.broken & search.stop_at) &&
        !(proof->broken & RULE_BIT(RULE_CRASH)))
        return search_once(deepening, atoms, wanted & ~proof->broken);

    if (findings.coverage == COVERAGE_LIMIT)
        proof->stop = findings.limit;
    else if (findings.coverage == COVERAGE_DEAD_ENDS || (proof->broken & RULE_BIT(RULE_CRASH)))
        error_limit(&proof->stop, "runs that %s cannot be followed to their end",
                    proof->broken & RULE_BIT(RULE_CRASH) ? "crash" : "release for ever");
    if (*findings.growing && !deepening->failed_at) {
        text_append(proof->stop.text, sizeof proof->stop.text, ", and %s", findings.growing);
        proof->wants_time = false;
    }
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

/* True if every size up to `bound` is covered. */
static bool deepen(struct deepening *deepening, int bound)
{
    struct proof *proof = &deepening->proof;
    while (proof->covered < bound) {
        int atoms[MAX_ELEMENTS] = { 0 };
        proof->searching = proof->covered + 1;
        if (!search_mixes(deepening, atoms, proof->searching, 0))
            return false;
        proof->covered = proof->searching;
        proof->any = true;
        if (proof->covered == 2 && deepening->request->solution &&
            !(proof->broken & proof->required))
            try_spare_atoms(deepening);
        send_proof(deepening);
    }
    return true;
}

static bool replay_hangs(void *context, const struct counterexample *example)
{
    const struct deepening *deepening = context;
    struct replay replay = replay_run(deepening->request, example, RULE_PROGRESS);
    replay_free(&replay);
    return replay.confirmed;
}

/* Whether it is an overrun, by more atoms than a whole program has sized its arrays for. */
static bool outgrows(const struct deepening *deepening, const struct counterexample *example)
{
    return deepening->proof.own.known && example->molecules > deepening->proof.own.molecules &&
           example->trace.fault.kind == FAULT_OVERRUN;
}

/* One run cannot show `spin`, nor `order` when its threads are not put to sleep. */
static void take_samples(struct deepening *deepening)
{
    struct proof *proof = &deepening->proof;
    const rule_set wanted =
        proof->checked & proof->required & ~(RULE_BIT(RULE_ORDER) | RULE_BIT(RULE_SPIN));
    struct sampling sampling = { search_for(deepening, (int[MAX_ELEMENTS]){ 0 }, wanted),
                                 proof->covered + 1, SAMPLED_MOLECULES, replay_hangs };
    sampling.search.keep_going = keep_sampling;
    deepening->sample = sampler_run(deepening->checker, &sampling);
    if (deepening->sample.broken == RULE_CRASH && outgrows(deepening, &deepening->sample.example)) {
        free(deepening->sample.example.trace.moves);
        sampling.most = deepening->proof.own.molecules;
        deepening->sample = sampler_run(deepening->checker, &sampling);
    }
    proof->samples = deepening->sample.schedules;
    proof->sampled_molecules = deepening->sample.molecules;
    if (deepening->sample.broken != RULE_COUNT)
        note_failure(deepening);
}

static void keep_sampled_failure(struct deepening *deepening)
{
    struct proof *proof = &deepening->proof;
    const enum rule rule = deepening->sample.broken;
    if (rule == RULE_COUNT || (proof->broken & RULE_BIT(rule)))
        return;
    if (!(proof->broken & proof->required)) {
        proof->reported = rule;
        proof->shortest = false;
    }
    proof->broken |= RULE_BIT(rule);
    proof->counterexamples[rule] = deepening->sample.example;
}

/* A file that holds at all but the last size is probably right, so it gets long enough to pass.
 * The samples come before that size, which takes far longer than they do. */
static void search_as_usual(struct deepening *deepening)
{
    struct proof *proof = &deepening->proof;
    const bool covered = deepen(deepening, USUAL_BOUND - 1);
    if (covered && !deepening->request->timeout)
        deepening->time_limit = LONG_TIME;
    if (!deepening->failed_at && !proof->caveats.wrong_shape)
        take_samples(deepening);
    proof->reached = covered && deepen(deepening, USUAL_BOUND);
    keep_sampled_failure(deepening);
}

/* A hang is excused if the program may count on the number of atoms that its main() starts. So look
 * for one with just that number. */
static void try_own_number(struct deepening *deepening)
{
    struct proof *proof = &deepening->proof;
    const struct solution *solution = deepening->request->solution;
    if (!solution || !solution_doubts(solution)[RULE_PROGRESS].by_number ||
        !(proof->broken & RULE_BIT(RULE_PROGRESS)) || !deepening->proof.own.exact ||
        deepening->proof.own.molecules > SAMPLED_MOLECULES)
        return;
    const rule_set wanted = RULE_BIT(RULE_PROGRESS);
    struct sampling sampling = { search_for(deepening, (int[MAX_ELEMENTS]){ 0 }, wanted),
                                 deepening->proof.own.molecules, deepening->proof.own.molecules,
                                 replay_hangs };
    sampling.search.keep_going = keep_sampling;
    const struct sample sample = sampler_run(deepening->checker, &sampling);
    if (sample.broken != RULE_PROGRESS)
        return;
    proof->caveats.hangs_as_given = true;
    proof->shortest &= proof->reported != RULE_PROGRESS;
    free(proof->counterexamples[RULE_PROGRESS].trace.moves);
    proof->counterexamples[RULE_PROGRESS] = sample.example;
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

/* Only a race or a crash is a fault wherever the bonds are. */
static void withdraw_verdict(struct proof *proof)
{
    proof->broken &= RULE_BIT(RULE_RACE) | RULE_BIT(RULE_CRASH);
    proof->any = proof->reached = false;
    if (!*proof->stop.text)
        error_limit(&proof->stop, "some run bonds where no atom was expected to; check the options "
                                  "that name the program's parts");
    if (proof->reported != RULE_COUNT && !(proof->broken & RULE_BIT(proof->reported))) {
        proof->reported = proof->broken ? shortest_rule(proof, proof->broken) : RULE_COUNT;
        proof->shortest = false;
    }
}

void deepening_main(int socket, void *context)
{
    const struct verify_request *request = context;
    const struct run_setup setup = { .scenario = request->scenario, .solution = request->solution };
    const struct rules_config rules = run_rules(&setup);
    const bool bounded = request->molecules || request->own_arrivals;
    const int64_t usual_time = bounded ? LONG_TIME : USUAL_TIME;
    struct deepening deepening = {
        .request = request,
        .bounded = bounded,
        .sample.broken = RULE_COUNT,
        .start = clock_now(),
        .problem = run_problem(request->scenario),
        .proof = { .checked = rules.checked & (rules.required | ~RULE_BIT(RULE_ORDER)),
                   .required = rules.required,
                   .reported = RULE_COUNT },
        .socket = socket,
        .memory = memory_budget(request->system_root),
        .time_limit = request->timeout ? request->timeout : usual_time,
    };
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
        else if (request->molecules)
            deepening.proof.reached = deepen(&deepening, request->molecules);
        else
            search_as_usual(&deepening);
        if (!request->own_arrivals)
            try_own_number(&deepening);
        if (deepening.proof.caveats.wrong_shape)
            withdraw_verdict(&deepening.proof);
        deepening.proof.caveats.outgrows =
            outgrows(&deepening, &deepening.proof.counterexamples[RULE_CRASH]);
    }
    deepening.proof.finished = true;
    send_proof(&deepening);
}
