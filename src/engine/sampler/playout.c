#include "engine/sampler/playout.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/snapshots.h"

/* In steps for each thread. */
enum {
    REWINDING_WORK = 2,
    STALL_STEPS = 150, /* without progress, after which the run is given up */
    STALL_KEPT = 10,   /* of those, kept in the trace */
};

struct playouts {
    struct search search;
    struct execution exec;
    struct snapshots snapshots;
    struct choice_list list;
    /* As set-up left them. */
    uint32_t *first;
    struct trace set_up;
    uint32_t named[MAX_ELEMENTS + 1];
};

struct playouts *playouts_new(struct checker *checker, const struct search *search)
{
    struct playouts *playouts = memory_new(1, sizeof *playouts);
    struct execution *exec = &playouts->exec;
    playouts->search = *search;
    playouts->search.mode = SEARCH_PLAIN;
    if (!execution_open(exec, checker, &playouts->search)) {
        free(playouts);
        return NULL;
    }
    snapshots_open(&playouts->snapshots, exec);
    exec->recording = &playouts->set_up;
    if (execution_set_up(exec) != OUTCOME_MOVED) {
        playouts_free(playouts);
        return NULL;
    }
    snapshots_capture(&playouts->snapshots);
    playouts->first = snapshots_copy(&playouts->snapshots);
    memcpy(playouts->named, exec->named, sizeof playouts->named);
    return playouts;
}

void playouts_free(struct playouts *playouts)
{
    snapshots_close(&playouts->snapshots);
    execution_close(&playouts->exec);
    free(playouts->list.choices);
    free(playouts->first);
    free(playouts->set_up.moves);
    free(playouts);
}

static uint64_t progress_of(const struct execution *exec)
{
    uint64_t sum = 0;
    for (int e = 0; e < exec->config.molecule.elements; e++) {
        const struct rules_element *of = &exec->aux.rules.of[e];
        sum += of->arrived + of->begun + of->ended + of->left;
    }
    return sum;
}

/* A background thread may poll for ever, so a run is also over once every atom is done. */
static bool all_done(const struct execution *exec)
{
    for (int e = 0; e < exec->config.molecule.elements; e++) {
        const struct rules_element *of = &exec->aux.rules.of[e];
        if (of->left < (uint64_t)exec->search->atoms[e] || of->ended < of->left)
            return false;
    }
    return true;
}

/* A step that only puts a thread to sleep would lengthen the schedule to no purpose. Returns
 * whether the run would go on by itself. */
static bool drop_blocked(const struct execution *exec, struct choice_list *list)
{
    size_t kept = 0;
    bool due = false;
    for (size_t i = 0; i < list->count; i++) {
        const struct choice choice = list->choices[i];
        if (choice.kind == CHOICE_STEP &&
            execution_is_blocked(exec, exec->machine->threads.slots[choice.who]))
            continue;
        list->choices[kept++] = choice;
        due |= choice_is_due(choice);
    }
    list->count = kept;
    return due;
}

static enum playout_end play(struct execution *exec, struct playout *playout,
                             playout_scheduler *scheduler, void *context, struct choice_list *list)
{
    static const bool no_twins[MAX_THREADS];
    const bool races = (exec->search->wanted & RULE_BIT(RULE_RACE)) != 0;
    struct trace *trace = &playout->trace;
    uint64_t progress = 0;
    size_t progress_at = 0;
    for (enum outcome outcome = OUTCOME_MOVED;; playout->work++) {
        playout->broken = exec->broken & exec->search->wanted;
        if (outcome == OUTCOME_MOVED && races && execution_races(exec))
            playout->broken |= RULE_BIT(RULE_RACE);
        if (playout->broken || outcome != OUTCOME_MOVED)
            return playout->broken ? PLAYOUT_BROKEN : PLAYOUT_ABANDONED;

        execution_choices(exec, no_twins, list);
        if (!drop_blocked(exec, list)) {
            playout->broken = execution_judge_rest(exec) & exec->search->wanted;
            return playout->broken ? PLAYOUT_BROKEN : PLAYOUT_COMPLETE;
        }
        if (progress != progress_of(exec)) {
            progress = progress_of(exec);
            progress_at = trace->length;
        } else if (trace->length - progress_at > (size_t)STALL_STEPS * (exec->aux.slots + 1U)) {
            trace->length = progress_at + (size_t)STALL_KEPT * exec->aux.slots;
            return all_done(exec) ? PLAYOUT_COMPLETE : PLAYOUT_STALLED;
        }
        const struct choice *choice = scheduler(context, exec, list);
        if (!choice)
            return PLAYOUT_ABANDONED;
        outcome = execution_move(exec, *choice);
    }
}

struct playout playout_run(struct playouts *playouts, const int atoms[MAX_ELEMENTS],
                           playout_scheduler *scheduler, void *context)
{
    struct execution *exec = &playouts->exec;
    struct playout playout = { .trace = playouts->set_up };
    playout.trace.moves =
        memory_copy(playout.trace.moves, playout.trace.length * sizeof(struct move));
    memcpy(playouts->search.atoms, atoms, sizeof playouts->search.atoms);
    memcpy(exec->named, playouts->named, sizeof exec->named);
    exec->recording = &playout.trace;
    exec->recording_capacity = playout.trace.length;
    exec->broken = 0;
    playout.end = play(exec, &playout, scheduler, context, &playouts->list);
    playout.work += (uint64_t)REWINDING_WORK * exec->aux.slots + 1;
    playout.endless = exec->coroutines->endless;
    playout.trace.fault = exec->coroutines->fault;
    exec->recording = NULL;
    snapshots_capture(&playouts->snapshots);
    snapshots_restore(&playouts->snapshots, playouts->first);
    return playout;
}
