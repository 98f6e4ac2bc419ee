#include "engine/verify/verification.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/memory.h"
#include "engine/open.h"
#include "strategies/catalog.h"

/* Past its schedule, a replay needs only long enough to come to rest. */
enum { REPLAY_SLACK = 100000 };

struct verification {
    struct verify_request request;
    struct child child;
    struct proof proof;
    struct verdict verdict;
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
    struct verification *verification = memory_new(1, sizeof *verification);
    verification->request = *request;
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

    /* The screen pauses by itself only for a required rule. */
    if (finding->step && !(verification->proof.required & RULE_BIT(rule))) {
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

static void validate(void *validator, const struct event *event)
{
    validator_apply(validator, event);
}

/* False if the rule did not break: a run on real threads cannot see every misuse of memory. */
static bool replay(struct verification *verification, enum rule rule)
{
    struct scenario *scenario = verification_failure(verification, rule);
    struct run_setup setup = { .scenario = scenario, .solution = verification->request.solution };
    const struct rules_config rules = run_rules(&setup);
    struct validator *validator = validator_new(&rules, scenario_group_label(scenario));
    const struct verdict *verdict = validator_verdict(validator);
    setup.sink = (struct sink){ validate, validator };

    struct error error;
    struct run *run = run_open(&setup, &error);
    for (size_t steps = scenario->schedule_length + REPLAY_SLACK;
         run && steps && verdict->rules[rule] != RULE_BROKEN; steps--)
        if (run->handle(run, &(struct request){ .kind = REQUEST_CLOCK }, &error) != STEPPED)
            break;
    const bool confirmed = verdict->rules[rule] == RULE_BROKEN;
    verification->verdict.findings[rule] = verdict->findings[rule];
    if (run)
        run->close(run);
    validator_free(validator);
    scenario_free(scenario);
    return confirmed;
}

static void explain(struct verification *verification, enum rule rule)
{
    const struct trace *trace = &verification->proof.counterexamples[rule].trace;
    struct finding *finding = &verification->verdict.findings[rule];
    if (replay(verification, rule))
        return;
    const char *words = rule == RULE_CRASH ? trace->fault.text : "breaks this rule";
    finding->step = trace->length;
    snprintf(finding->brief, sizeof finding->brief, "%.63s", words);
    snprintf(finding->cause, sizeof finding->cause,
             "The solution %s (the search saw this, but a replay does not show it)", words);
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
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "out of memory");
    verification->proof.finished = true;
    conclude(verification);
}
