#include "engine/checker/retrace.h"

#include <stdlib.h>

#include "engine/checker/growth.h"
#include "engine/checker/symmetry.h"

enum { SPIN_LAP_MOVES = 96 };

static void redo_move(struct bfs *bfs, struct choice choice)
{
    execution_move(&bfs->exec, choice);
    if (choice.joined)
        execution_move(&bfs->exec, choice);
    snapshots_capture(&bfs->snapshots);
}

static void redo_path(struct bfs *bfs, uint32_t target)
{
    size_t depth = 0;
    for (uint32_t state = target; state; state = bfs->graph.nodes[state].parent)
        depth++;
    struct choice *path = memory_new(depth, sizeof *path);
    size_t at = depth;
    for (uint32_t state = target; state; state = bfs->graph.nodes[state].parent)
        path[--at] = bfs->graph.nodes[state].choice;
    snapshots_restore(&bfs->snapshots, bfs->first.words);
    for (; at < depth; at++)
        redo_move(bfs, path[at]);
    free(path);
}

/* The threads that the search left asleep were really woken, and have yet to sleep again. */
static void come_to_rest(struct bfs *bfs)
{
    for (int slot = 0; slot < bfs->exec.aux.slots; slot++) {
        const struct thread *thread = bfs->exec.machine->threads.slots[slot];
        if (thread->host.call.op == OP_RELOCK && !machine_would_block(thread))
            redo_move(bfs, (struct choice){ .who = (uint16_t)slot, .sleeper = -1 });
    }
}

void retrace_cycle(struct bfs *bfs, const uint32_t *component, uint32_t home)
{
    struct execution *exec = &bfs->exec;
    struct trace *trace = exec->recording;
    const size_t known = bfs->graph.states.count;
    struct layer here = { .words = NULL };
    for (size_t lap = 0; lap < SPIN_LAP_MOVES; lap++) {
        here.count = 0;
        layer_push(&bfs->snapshots, &here);
        const size_t length = trace->length;
        execution_choices(exec, symmetry_twins(&bfs->snapshots), &bfs->list);
        for (size_t i = 0; i < bfs->list.count; i++) {
            struct choice choice = bfs->list.choices[(i + lap / 16) % bfs->list.count];
            if (choice.kind != CHOICE_STEP)
                continue;
            const uint32_t *origin = here.words;
            swaps_move(&bfs->swaps, &origin, &choice);
            const uint32_t state = table_number(&bfs->graph.states, symmetry_key(&bfs->snapshots));
            if (state < known && component[state] == home)
                break;
            trace->length = length;
            snapshots_restore(&bfs->snapshots, here.words);
        }
    }
    free(here.words);
}

void retrace_failure(struct bfs *bfs, enum rule rule, const struct trace *set_up,
                     const uint32_t *named)
{
    struct execution *exec = &bfs->exec;
    const struct failure *failure = &bfs->failures[rule];
    struct trace *trace = &bfs->findings.traces[rule];
    *trace = (struct trace){
        .moves = memory_copy(set_up->moves, set_up->length * sizeof *set_up->moves),
        .length = set_up->length,
        .fault = failure->fault,
    };
    exec->recording = trace;
    exec->recording_capacity = trace->length;
    memcpy(exec->named, named, sizeof exec->named);

    redo_path(bfs, failure->state);
    if (failure->moved)
        redo_move(bfs, failure->choice);
    if (failure->at_rest)
        come_to_rest(bfs);
}

void retrace_growth(struct bfs *bfs)
{
    struct execution *exec = &bfs->exec;
    const struct growth growth = growth_find(&bfs->snapshots);
    const uint32_t *words = bfs->now.words;
    uint32_t state = bfs->now_first;
    for (size_t at = 0; growth.kind && at < bfs->now.count; at += 1 + words[at], state++) {
        const int slot = growth_slot(growth, &bfs->snapshots, words + at + 1, words[at]);
        if (slot < 0)
            continue;
        for (size_t i = 0; i < exec->coroutines->count; i++)
            coroutines_at(exec->coroutines, i)->arena->notes_frames = true;
        exec->recording = NULL;
        redo_path(bfs, state);
        growth_describe(growth, exec, slot, bfs->findings.growing, sizeof bfs->findings.growing);
        return;
    }
}
