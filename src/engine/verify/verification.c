#include "engine/verify/verification.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/child.h"
#include "base/container.h"
#include "base/memory.h"
#include "engine/run/run.h"
#include "engine/verify/doubts.h"
#include "engine/verify/unconfirmed.h"
#include "strategies/catalog.h"

struct verification {
    struct verify_request request;
    struct child child;
    struct proof proof;
    struct verdict verdict;
    struct replay replays[RULE_COUNT]; /* of each broken rule */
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
    for (int rule = 0; rule < RULE_COUNT; rule++)
        replay_free(&verification->replays[rule]);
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

const char *verification_not_checked(const struct verification *verification)
{
    const struct solution *solution = verification->request.solution;
    return solution && verdict_keeps_any(&verification->verdict) ? solution_not_checked(solution)
                                                                 : NULL;
}

const struct verdict *verification_verdict(const struct verification *verification)
{
    return &verification->verdict;
}

const struct replay *verification_replay(const struct verification *verification, enum rule rule)
{
    return &verification->replays[rule];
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
    const struct finding *finding = &verification->verdict.findings[rule];
    const struct replay *replay = &verification->replays[rule];
    struct counterexample example = verification->proof.counterexamples[rule];
    if (replay->confirmed && (rule == RULE_RACE || replay->length < example.trace.length))
        example.trace = (struct trace){ .moves = replay->moves, .length = replay->length };
    struct scenario *scenario = replay_scenario(&verification->request, &example);
    if (needs_note(verification, rule)) {
        scenario->notes = memory_new(++scenario->note_count, sizeof *scenario->notes);
        scenario->notes[0] = (struct timed_note){ .when.step = finding->step,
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

/* The rule may not break in the replay, because such a run cannot see every misuse of memory. */
static void explain(struct verification *verification, enum rule rule)
{
    struct replay *replay = &verification->replays[rule];
    struct finding *finding = &verification->verdict.findings[rule];
    const struct counterexample *example = &verification->proof.counterexamples[rule];
    *replay = replay_run(&verification->request, example, rule);
    *finding =
        replay->confirmed ? replay->finding : unconfirmed_explain(rule, &example->trace, replay);
}

static void conclude(struct verification *verification)
{
    const struct proof *proof = &verification->proof;
    struct verdict *verdict = &verification->verdict;
    verdict->molecules = (uint64_t)proof->covered;
    verdict->required = proof->required;
    const rule_set proved = proof->any ? proof->checked : 0;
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
        verdict->result = proof->reached && proof->any ? RESULT_PASS : RESULT_INCONCLUSIVE;
    struct caveats caveats = proof->caveats;
    caveats.strands |= verification->replays[RULE_RACE].on_primitive;
    doubts_apply(&verification->request, &caveats, verdict);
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

/* Other processes can fill a container between two of the search's looks at it. */
static void explain_death(struct verification *verification, int status)
{
    const size_t limit = container_memory(verification->request.system_root).limit;
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL && limit != SIZE_MAX)
        error_limit(&verification->proof.stop,
                    "the search was killed, perhaps at the container's memory limit of %zu MB",
                    limit >> 20);
    else
        error_limit(&verification->proof.stop, "the search ended early (%s)",
                    child_ending(status).text);
}

void verification_update(struct verification *verification)
{
    const bool alive = receive(verification);
    if (alive && !verification->proof.finished)
        return;
    const int status = child_reap(&verification->child, true);
    if (!alive)
        explain_death(verification, status);
    verification->proof.finished = true;
    conclude(verification);
}
