/* The state of one breadth-first search, for search.c and retrace.c. */
#ifndef ENGINE_CHECKER_BFS_H
#define ENGINE_CHECKER_BFS_H

#include <string.h>

#include "base/memory.h"
#include "engine/checker/graph.h"
#include "engine/checker/swaps.h"
#include "engine/checker/wakeups.h"

/* Snapshots one after another, each preceded by its length. */
struct layer {
    uint32_t *words;
    size_t count, capacity;
};

/* Where a rule broke: in a state, or on a move from it. */
struct failure {
    uint32_t state;
    bool moved, at_rest;
    struct choice choice;
    struct fault_report fault;
};

struct bfs {
    const struct search *search;
    struct execution exec;
    struct snapshots snapshots;
    struct variants variants;
    struct wakeups wakeups;
    struct swaps swaps;
    struct graph graph;
    struct layer first, now, next;
    struct choice_list list;
    struct failure failures[RULE_COUNT];
    struct findings findings;
    uint32_t now_first; /* the number of the first state in `now` */
    bool restart, gave_up;
};

static inline void layer_push(const struct snapshots *snapshots, struct layer *layer)
{
    layer->words = memory_reserve(layer->words, &layer->capacity,
                                  layer->count + snapshots->length + 1, sizeof *layer->words);
    snapshots_save(snapshots, layer->words + layer->count);
    layer->count += snapshots->length + 1;
}

#endif
