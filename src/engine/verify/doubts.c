#include "engine/verify/doubts.h"

#include "base/memory.h"
#include "engine/open.h"

enum { RUNS = 12, MOLECULES = 4, MOST_STEPS = 2000 };

struct sampling {
    struct verdict *verdict;
    bool found;
};

static void on_event(void *context, const struct event *event)
{
    struct sampling *sampling = context;
    if (event->kind != EVENT_UNCHECKED || event->value != RULE_RACE)
        return;
    verdict_add_doubt(sampling->verdict, RULE_RACE, event->line, event->text);
    sampling->found = true;
}

/* A search takes every atomic to be sequentially consistent, and its states carry no clocks. A
 * stepped run does know what the written orders guarantee. */
static void sample_orders(const struct scenario *scenario, const struct solution *solution,
                          struct verdict *verdict)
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

    struct sampling sampling = { .verdict = verdict };
    const struct run_setup setup = { sample, solution, .sink = { on_event, &sampling } };
    for (int run = 0; run < RUNS && !sampling.found; run++) {
        struct error ignored; /* the search has already judged whatever ends a run early */
        sample->seed = (uint64_t)run + 1;
        /* From all at once to one at a time. */
        sample->delays.arrival = sample->delays.step * (run % 4) * (run % 4) * 3;
        run_replay(&setup, MOST_STEPS, &sampling.found, &ignored);
    }
    scenario_free(sample);
}

void doubts_apply(const struct scenario *scenario, const struct solution *solution,
                  struct verdict *verdict)
{
    if (!solution || verdict->result == RESULT_ERROR)
        return;
    const struct doubt *doubts = solution_doubts(solution);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (*doubts[rule].reason)
            verdict_add_doubt(verdict, (enum rule)rule, doubts[rule].line, doubts[rule].reason);
    if (verdict->rules[RULE_RACE] == RULE_OK && solution_has_atomics(solution))
        sample_orders(scenario, solution, verdict);
}
