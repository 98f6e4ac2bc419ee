#include "engine/verify/job.h"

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

struct job {
    struct verify_request question;
    struct child child;
    struct proof proof;
    struct verdict verdict;
};

struct job *job_start(const struct verify_request *question, struct error *error)
{
    const struct run_setup setup = { .scenario = question->scenario,
                                     .solution = question->solution };
    if (!run_check(&setup, error))
        return NULL;
    if (question->closing &&
        (question->solution || !catalog_find(question->scenario->strategy)->program->close)) {
        error_set(error, "--close needs a strategy that shuts itself down, such as fifo");
        return NULL;
    }
    struct job *job = memory_new(1, sizeof *job);
    job->question = *question;
    job->proof.told = RULE_COUNT;
    if (child_start(&job->child, prover_work, &job->question,
                    question->solution ? CHILD_SILENT : CHILD_KEEPS_STDERR, error))
        return job;
    free(job);
    return NULL;
}

static void free_witnesses(struct proof *proof)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        free(proof->counterexamples[rule].witness.moves);
}

void job_free(struct job *job)
{
    if (!job)
        return;
    if (job->child.pid > 0)
        child_reap(&job->child, false);
    free_witnesses(&job->proof);
    free(job);
}

int job_descriptor(const struct job *job)
{
    return job->child.socket;
}

void job_interrupt(struct job *job)
{
    if (job->child.pid > 0)
        child_send(job->child.socket, "", 1);
}

const struct proof *job_proof(const struct job *job)
{
    return &job->proof;
}

const struct verdict *job_verdict(const struct job *job)
{
    return &job->verdict;
}

/* The atoms in the order in which the schedule brings them, and then the rest. */
static struct atoms arrivals_of(const struct counterexample *example)
{
    struct atoms atoms = { memory_new(MAX_SEARCH_ATOMS, 1), 0 };
    uint32_t arrived[MAX_ELEMENTS] = { 0 };
    for (size_t i = 0; i < example->witness.length; i++) {
        const struct actor actor = example->witness.moves[i].thread;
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

struct scenario *job_failure(const struct job *job, enum rule rule)
{
    const struct counterexample *example = &job->proof.counterexamples[rule];
    const struct finding *finding = &job->verdict.findings[rule];
    struct scenario *scenario = scenario_copy(job->question.scenario);
    scenario_forget_run(scenario);
    scenario_clear_arrivals(scenario);
    scenario->batch_count = 1;
    scenario->batches = memory_new(1, sizeof *scenario->batches);
    scenario->batches[0] = (struct batch){ arrivals_of(example), .repeat = 1, .after = USUAL_GAP };
    scenario->limit = NO_LIMIT;
    /* The schedule names the spurious wake-ups that it needs; any other might undo a hang. */
    scenario->spurious = false;

    size_t length = example->witness.length;
    if (finding->step && finding->step < length)
        length = finding->step;
    free(scenario->schedule);
    scenario->schedule = memory_copy(example->witness.moves, length * sizeof(struct move));
    scenario->schedule_length = length;

    /* The screen pauses by itself only for a required rule. */
    if (finding->step && !(job->proof.required & RULE_BIT(rule))) {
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

static void judge(void *validator, const struct event *event)
{
    validator_apply(validator, event);
}

/* False if the rule did not break: a run on real threads cannot see every misuse of memory. */
static bool replay(struct job *job, enum rule rule)
{
    struct scenario *scenario = job_failure(job, rule);
    struct run_setup setup = { .scenario = scenario, .solution = job->question.solution };
    const struct rules_config rules = run_rules(&setup);
    struct validator *validator = validator_new(&rules, scenario_group_label(scenario));
    const struct verdict *verdict = validator_verdict(validator);
    setup.sink = (struct sink){ judge, validator };

    struct error error;
    struct run *run = run_open(&setup, &error);
    for (size_t steps = scenario->schedule_length + REPLAY_SLACK;
         run && steps && verdict->rules[rule] != RULE_BROKEN; steps--)
        if (run->handle(run, &(struct request){ .kind = REQUEST_CLOCK }, &error) != STEPPED)
            break;
    const bool confirmed = verdict->rules[rule] == RULE_BROKEN;
    job->verdict.findings[rule] = verdict->findings[rule];
    if (run)
        run->close(run);
    validator_free(validator);
    scenario_free(scenario);
    return confirmed;
}

static void explain(struct job *job, enum rule rule)
{
    const struct witness *witness = &job->proof.counterexamples[rule].witness;
    struct finding *finding = &job->verdict.findings[rule];
    if (replay(job, rule))
        return;
    const char *words = rule == RULE_CRASH ? witness->words.text : "breaks this rule";
    finding->step = witness->length;
    snprintf(finding->brief, sizeof finding->brief, "%.63s", words);
    snprintf(finding->cause, sizeof finding->cause,
             "The solution %s (the search saw this, but a replay does not show it)", words);
}

static void conclude(struct job *job)
{
    const struct proof *proof = &job->proof;
    struct verdict *verdict = &job->verdict;
    verdict->molecules = (uint64_t)proof->covered;
    verdict->required = proof->required;
    /* The reductions can miss a hang that follows from a race or from a release too many. */
    rule_set proved = proof->any ? proof->checked : 0;
    if (proof->broken & (RULE_BIT(RULE_ONCE) | RULE_BIT(RULE_RACE)))
        proved &= ~RULE_BIT(RULE_PROGRESS);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (proof->broken & RULE_BIT(rule)) {
            verdict->rules[rule] = RULE_BROKEN;
            explain(job, (enum rule)rule);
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

static bool receive(struct job *job)
{
    struct proof news;
    if (!child_receive(job->child.socket, &news, sizeof news))
        return false;
    bool whole = true;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct witness *witness = &news.counterexamples[rule].witness;
        witness->moves = memory_new(witness->length, sizeof *witness->moves);
        whole = whole && child_receive(job->child.socket, witness->moves,
                                       witness->length * sizeof *witness->moves);
    }
    free_witnesses(whole ? &job->proof : &news);
    if (whole)
        job->proof = news;
    return whole;
}

void job_update(struct job *job)
{
    const bool alive = receive(job);
    if (alive && !job->proof.finished)
        return;
    const int status = child_reap(&job->child, true);
    if (!alive)
        error_limit(&job->proof.stop, "the search ended early (%s)",
                    WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "out of memory");
    job->proof.finished = true;
    conclude(job);
}
