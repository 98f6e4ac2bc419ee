#include "engine/verify/verification.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/memory.h"
#include "engine/open.h"
#include "engine/verify/doubts.h"
#include "strategies/catalog.h"

/* Past its schedule, a replay needs only long enough to come to rest. */
enum { REPLAY_SLACK = 100000 };

struct verification {
    struct verify_request request;
    struct child child;
    struct proof proof;
    struct verdict verdict;
    struct event *events; /* of the reported failure's replay; each owns its text */
    size_t event_count, event_capacity;
};

struct verification *verification_start(const struct verify_request *request, struct error *error)
{
    const struct run_setup setup = { .scenario = request->scenario, .solution = request->solution };
    if (!run_check(&setup, error))
        return NULL;
    if (request->closing &&
        (request->solution || !catalog_find(request->scenario->strategy)->program->close)) {
        error_set(error, "--close needs a strategy that shuts itself down, such as fifo");
        return NULL;
    }
    const struct solution *solution = request->solution;
    if (solution && !(solution = solution_rebuilt(solution, SOLUTION_INSTRUMENTED, error)))
        return NULL;
    struct verification *verification = memory_new(1, sizeof *verification);
    verification->request = *request;
    verification->request.solution = solution;
    verification->proof.reported = RULE_COUNT;
    if (child_start(&verification->child, deepening_main, &verification->request,
                    request->solution ? CHILD_SILENT : CHILD_KEEPS_STDERR, error))
        return verification;
    free(verification);
    return NULL;
}

static void free_traces(struct proof *proof)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        free(proof->counterexamples[rule].trace.moves);
}

void verification_free(struct verification *verification)
{
    if (!verification)
        return;
    if (verification->child.pid > 0)
        child_reap(&verification->child, false);
    free_traces(&verification->proof);
    for (size_t i = 0; i < verification->event_count; i++)
        free((char *)verification->events[i].text);
    free(verification->events);
    free(verification);
}

int verification_descriptor(const struct verification *verification)
{
    return verification->child.socket;
}

void verification_interrupt(struct verification *verification)
{
    if (verification->child.pid > 0)
        child_send(verification->child.socket, "", 1);
}

const struct proof *verification_proof(const struct verification *verification)
{
    return &verification->proof;
}

const struct verdict *verification_verdict(const struct verification *verification)
{
    return &verification->verdict;
}

/* The atoms in the order in which the schedule brings them, and then the rest. */
static struct atoms arrivals_of(const struct counterexample *example)
{
    struct atoms atoms = { memory_new(MAX_SEARCH_ATOMS, 1), 0 };
    uint32_t arrived[MAX_ELEMENTS] = { 0 };
    for (size_t i = 0; i < example->trace.length; i++) {
        const struct actor actor = example->trace.moves[i].thread;
        if (actor.element != NO_ELEMENT && actor.number > arrived[actor.element]) {
            arrived[actor.element]++;
            atoms.elements[atoms.count++] = (uint8_t)actor.element;
        }
    }
    for (int e = 0; e < MAX_ELEMENTS; e++)
        for (; (int)arrived[e] < example->atoms[e]; arrived[e]++)
            atoms.elements[atoms.count++] = (uint8_t)e;
    return atoms;
}

static void replace_text(char **field, const char *text)
{
    free(*field);
    *field = memory_string(text);
}

/* Only a required rule raises an alarm, so a note has to point out where an advisory one breaks. */
static bool needs_note(const struct verification *verification, enum rule rule)
{
    return verification->verdict.findings[rule].step &&
           !(verification->proof.required & RULE_BIT(rule));
}

struct scenario *verification_failure(const struct verification *verification, enum rule rule)
{
    const struct counterexample *example = &verification->proof.counterexamples[rule];
    const struct finding *finding = &verification->verdict.findings[rule];
    struct scenario *scenario = scenario_copy(verification->request.scenario);
    scenario_forget_run(scenario);
    scenario_clear_arrivals(scenario);
    scenario->batch_count = 1;
    scenario->batches = memory_new(1, sizeof *scenario->batches);
    scenario->batches[0] = (struct batch){ arrivals_of(example), .repeat = 1, .after = USUAL_GAP };
    scenario->limit = NO_LIMIT;
    /* The schedule names the spurious wake-ups that it needs; any other might undo a hang. */
    scenario->spurious = false;

    size_t length = example->trace.length;
    if (finding->step && finding->step < length)
        length = finding->step;
    free(scenario->schedule);
    scenario->schedule = memory_copy(example->trace.moves, length * sizeof(struct move));
    scenario->schedule_length = length;

    if (needs_note(verification, rule)) {
        scenario->notes = memory_new(++scenario->note_count, sizeof *scenario->notes);
        scenario->notes[0] = (struct timed_note){ .step = finding->step,
                                                  .text = memory_string(finding->cause),
                                                  .pause = true };
    }
    char name[64];
    snprintf(name, sizeof name, "Breaking %s", rule_names[rule]);
    replace_text(&scenario->name, name);
    replace_text(&scenario->description, *finding->cause ? finding->cause : NULL);
    replace_text(&scenario->chapter, NULL);
    return scenario;
}

struct replay {
    struct verification *verification;
    struct validator *validator;
    enum rule rule;
    bool confirmed;
};

static void on_event(void *context, const struct event *event)
{
    struct replay *replay = context;
    struct verification *verification = replay->verification;
    validator_apply(replay->validator, event);
    replay->confirmed = validator_verdict(replay->validator)->rules[replay->rule] == RULE_BROKEN;
    if (replay->rule != verification->proof.reported)
        return;
    verification->events = memory_reserve(verification->events, &verification->event_capacity,
                                          verification->event_count + 1, sizeof *event);
    struct event *copy = &verification->events[verification->event_count++];
    *copy = *event;
    copy->text = memory_string(event->text);
}

/* Replay the rule's counterexample on real threads, to learn its step and its cause. The rule may
 * not break there, because such a run cannot see every misuse of memory. */
static void explain(struct verification *verification, enum rule rule)
{
    struct scenario *scenario = verification_failure(verification, rule);
    struct replay replay = { .verification = verification, .rule = rule };
    const struct run_setup setup = { .scenario = scenario,
                                     .solution = verification->request.solution,
                                     .sink = { on_event, &replay } };
    const struct rules_config rules = run_rules(&setup);
    replay.validator = validator_new(&rules, scenario_group_label(scenario));
    struct error ignored;
    run_replay(&setup, scenario->schedule_length + REPLAY_SLACK, &replay.confirmed, &ignored);
    struct finding *finding = &verification->verdict.findings[rule];
    *finding = validator_verdict(replay.validator)->findings[rule];
    validator_free(replay.validator);
    scenario_free(scenario);
    if (replay.confirmed)
        return;
    const struct trace *trace = &verification->proof.counterexamples[rule].trace;
    const char *words = rule == RULE_CRASH ? trace->fault.text : "breaks this rule";
    finding->step = trace->length;
    snprintf(finding->brief, sizeof finding->brief, "%.63s", words);
    snprintf(finding->cause, sizeof finding->cause,
             "The solution %s (the search saw this, but a replay does not show it)", words);
}

void verification_emit_failure(const struct verification *verification, struct sink sink)
{
    const enum rule rule = verification->proof.reported;
    const struct finding *finding = &verification->verdict.findings[rule];
    const struct event *events = verification->events;
    size_t i = 0;
    for (; i < verification->event_count && events[i].step <= finding->step; i++)
        sink.emit(sink.context, &events[i]);
    if (i == 0 || !needs_note(verification, rule))
        return;
    sink.emit(sink.context, &(struct event){ .step = finding->step,
                                             .micros = events[i - 1].micros,
                                             .kind = EVENT_NOTE,
                                             .part = NO_PART,
                                             .thread = NOBODY,
                                             .atom = NOBODY,
                                             .text = finding->cause });
}

static void conclude(struct verification *verification)
{
    const struct proof *proof = &verification->proof;
    struct verdict *verdict = &verification->verdict;
    verdict->molecules = (uint64_t)proof->covered;
    verdict->required = proof->required;
    /* The reductions can miss a hang that follows from a race or from a release too many. */
    rule_set proved = proof->any ? proof->checked : 0;
    if (proof->broken & (RULE_BIT(RULE_ONCE) | RULE_BIT(RULE_RACE)))
        proved &= ~RULE_BIT(RULE_PROGRESS);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (proof->broken & RULE_BIT(rule)) {
            verdict->rules[rule] = RULE_BROKEN;
            explain(verification, (enum rule)rule);
        } else if (proved & RULE_BIT(rule)) {
            verdict->rules[rule] = RULE_OK;
        }
    if (proof->refused)
        verdict->result = RESULT_ERROR;
    else if (proof->broken & proof->required)
        verdict->result = RESULT_FAIL;
    else
        verdict->result = proof->reached ? RESULT_PASS : RESULT_INCONCLUSIVE;
    doubts_apply(verification->request.scenario, verification->request.solution, verdict);
}

static bool receive(struct verification *verification)
{
    struct proof update;
    if (!child_receive(verification->child.socket, &update, sizeof update))
        return false;
    bool whole = true;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct trace *trace = &update.counterexamples[rule].trace;
        trace->moves = memory_new(trace->length, sizeof *trace->moves);
        whole = whole && child_receive(verification->child.socket, trace->moves,
                                       trace->length * sizeof *trace->moves);
    }
    free_traces(whole ? &verification->proof : &update);
    if (whole)
        verification->proof = update;
    return whole;
}

void verification_update(struct verification *verification)
{
    const bool alive = receive(verification);
    if (alive && !verification->proof.finished)
        return;
    const int status = child_reap(&verification->child, true);
    if (!alive)
        error_limit(&verification->proof.stop, "the search ended early (%s)",
                    fault_diagnose(NULL, status, "out of memory").text);
    verification->proof.finished = true;
    conclude(verification);
}
