/* The states that a search has met, numbered as it met them, and the moves between them. */
#ifndef ENGINE_CHECKER_GRAPH_H
#define ENGINE_CHECKER_GRAPH_H

#include "base/table.h"
#include "engine/checker/execution.h"

enum { NO_STATE = -1 };

struct node {
    uint32_t parent;
    uint32_t edges_end;   /* its edges follow those of the state before it */
    struct choice choice; /* from its parent */
    uint16_t at_rest;     /* the rules that resting here would break */
};

struct graph {
    struct table states;
    struct node *nodes;
    size_t node_capacity;
    uint32_t *edges; /* only moves that the run makes by itself */
    size_t edge_count, edge_capacity;
};

/* The state's number. It is new if that is what graph->states.count was. */
uint32_t graph_reach(struct graph *graph, struct key key, uint32_t parent, struct choice choice);

/* An edge from the state that is being expanded. States are expanded in order. */
void graph_link(struct graph *graph, uint32_t target);

struct cycles {
    uint32_t *component;         /* by state, for the caller to free */
    int64_t looping;             /* the first state on any cycle, or NO_STATE */
    int64_t trapped[RULE_COUNT]; /* the first in a cycle with no way out that breaks each rule */
};

/* Every state must have been expanded. */
struct cycles graph_cycles(const struct graph *graph);

size_t graph_bytes(const struct graph *graph);
void graph_free(struct graph *graph);

#endif
