#include "engine/verify/doubts.h"

#include "base/memory.h"
#include "base/random.h"
#include "engine/open.h"

enum { FEWEST_RUNS = 24, MOST_RUNS = 48, MOLECULES = 4, MOST_STEPS = 2000 };

struct sampling {
    struct verdict *verdict;
    struct caveats unseen; /* the lines that no run has reached yet */
    bool found;
};

static void on_event(void *context, const struct event *event)
{
    struct sampling *sampling = context;
    struct caveats *unseen = &sampling->unseen;
    for (int i = 0; event->kind == EVENT_NEXT && i < unseen->unordered_count; i++)
        if (event->op == OP_ATOMIC && event->line == unseen->unordered_lines[i])
            unseen->unordered_lines[i] = unseen->unordered_lines[--unseen->unordered_count];
    if (event->kind != EVENT_UNCHECKED || event->value != RULE_RACE)
        return;
    verdict_add_doubt(sampling->verdict, RULE_RACE, event->line, event->text);
    sampling->found = true;
}

/* A thread that the clock chooses goes on for `burst` steps on average, so that it can overtake. */
static void run_in_bursts(const struct run_setup *setup, uint64_t burst, const bool *done)
{
    struct error ignored; /* the search has already judged whatever ends a run early */
    struct run *run = run_open(setup, &ignored);
    if (!run)
        return;
    struct run_status status = { .last.thread = NOBODY };
    for (uint64_t step = 0; step < MOST_STEPS && !*done; step++) {
        const struct request again = { .kind = REQUEST_THREAD, .thread = status.last.thread };
        const bool repeats = step && random_draw(setup->scenario->seed, DRAW_GAP, step) % burst;
        if (!(repeats && run->handle(run, &again, &ignored) == STEPPED) &&
            run->handle(run, &(struct request){ .kind = REQUEST_CLOCK }, &ignored) != STEPPED)
            break;
        run->get_status(run, &status);
    }
    run->close(run);
}

/* Nothing points to a fault, so a pass stands; but `ok` would claim a proof. */
static void leave_unproved(struct verdict *verdict, enum rule rule, int line, const char *reason)
{
    const enum result result = verdict->result;
    verdict_add_doubt(verdict, rule, line, reason);
    verdict->result = result;
}

void doubts_add_unwatched(struct verdict *verdict, const struct solution *solution)
{
    if (verdict->rules[RULE_CRASH] == RULE_OK && solution_is_partly_watched(solution))
        leave_unproved(verdict, RULE_CRASH, 0,
                       "no crash was found, but three checks are made only on x86-64: for unset "
                       "locals, for frames that have returned and are reused, and for overruns "
                       "through a pointer to a local or a global");
}

/* A search takes every atomic to be sequentially consistent, and its states carry no clocks. A
 * stepped run does know what the written orders guarantee. */
static void sample_orders(const struct scenario *scenario, const struct solution *solution,
                          const struct caveats *caveats, struct verdict *verdict)
{
    const struct molecule *molecule = &scenario->molecule;
    struct atoms atoms = { memory_new((size_t)molecule->size * MOLECULES, 1), 0 };
    for (int e = 0; e < molecule->elements; e++)
        for (int i = 0; i < molecule->need[0][e] * MOLECULES; i++)
            atoms.elements[atoms.count++] = (uint8_t)e;
    struct scenario *sample = scenario_new(scenario->origin);
    sample->molecule = *molecule;
    sample->batches = memory_new(++sample->batch_count, sizeof *sample->batches);
    sample->batches[0] = (struct batch){ atoms, .repeat = 1, .shuffle = true, .after = USUAL_GAP };
    sample->delays.jitter = 2 * sample->delays.step;

    struct sampling sampling = { .verdict = verdict, .unseen = *caveats };
    const struct run_setup setup = { sample, solution, .sink = { on_event, &sampling } };
    for (int run = 0;
         !sampling.found && run < (sampling.unseen.unordered_count ? MOST_RUNS : FEWEST_RUNS);
         run++) {
        sample->seed = (uint64_t)run + 1;
        /* From all at once to one at a time. */
        sample->delays.arrival = sample->delays.step * (run % 4) * (run % 4) * 3;
        run_in_bursts(&setup, (uint64_t)1 << (run % 3 * 2), &sampling.found);
    }
    scenario_free(sample);
    if (sampling.unseen.unordered_count)
        verdict_add_doubt(verdict, RULE_RACE, sampling.unseen.unordered_lines[0],
                          "a memory order may be too weak, on a path too rare to sample; use "
                          "acquire and release, or seq_cst");
    leave_unproved(verdict, RULE_RACE, caveats->weak_line,
                   "a memory order is weaker than seq_cst. Sampled runs show no race, but the "
                   "proof holds only for seq_cst");
}

static void excuse(struct verdict *verdict, enum rule rule, const struct doubt *doubt)
{
    if (verdict->rules[rule] != RULE_BROKEN)
        return;
    verdict->rules[rule] = RULE_UNCHECKED;
    verdict->findings[rule] = (struct finding){ 0 };
    verdict_add_doubt(verdict, rule, doubt->line, doubt->reason);
    if (!(verdict_broken(verdict) & verdict->required))
        verdict->result = RESULT_INCONCLUSIVE;
}

void doubts_apply(const struct verify_request *request, const struct caveats *caveats,
                  struct verdict *verdict)
{
    const struct solution *solution = request->solution;
    if (!solution || verdict->result == RESULT_ERROR)
        return;
    /* The machine still wakes such a sleeper, but glibc has lost its count of them. */
    if (caveats->strands)
        verdict_add_doubt(verdict, RULE_PROGRESS, 0,
                          "a primitive is overwritten while it is in use, so a thread that sleeps "
                          "on it may never be woken");
    if (caveats->outgrows)
        excuse(verdict, RULE_CRASH,
               &(struct doubt){ .reason = "an overrun was found, but only with more atoms than "
                                          "main() starts; --molecules searches fewer" });
    const struct doubt *doubts = solution_doubts(solution);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (doubts[rule].excuses && !caveats->hangs_as_given)
            excuse(verdict, (enum rule)rule, &doubts[rule]);
        else if (*doubts[rule].reason)
            verdict_add_doubt(verdict, (enum rule)rule, doubts[rule].line, doubts[rule].reason);
    if (verdict->rules[RULE_RACE] == RULE_OK && caveats->weak_line)
        sample_orders(request->scenario, solution, caveats, verdict);
    doubts_add_unwatched(verdict, solution);
}
