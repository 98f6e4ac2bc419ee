#include "engine/checker/graph.h"

#include <stdlib.h>

#include "base/memory.h"

uint32_t graph_reach(struct graph *graph, struct key key, uint32_t parent, struct choice choice)
{
    const size_t known = graph->states.count;
    const uint32_t number = table_number(&graph->states, key);
    if (number == known) {
        graph->nodes =
            memory_reserve(graph->nodes, &graph->node_capacity, known + 1, sizeof *graph->nodes);
        graph->nodes[number] = (struct node){ .parent = parent, .choice = choice };
    }
    return number;
}

void graph_link(struct graph *graph, uint32_t target)
{
    graph->edges = memory_reserve(graph->edges, &graph->edge_capacity, graph->edge_count + 1,
                                  sizeof *graph->edges);
    graph->edges[graph->edge_count++] = target;
}

static uint32_t edges_start(const struct graph *graph, uint32_t state)
{
    return state ? graph->nodes[state - 1].edges_end : 0;
}

/* Tarjan's strongly connected components, with its recursion unrolled. A state's component is the
 * visit number of its root; until it has one, it is on the stack. */
struct tarjan {
    const struct graph *graph;
    uint32_t *component, *visit, *low, *next_edge;
    uint32_t *stack, *path;
    size_t stacked, depth;
    uint32_t visits;
};

static void descend(struct tarjan *walk, uint32_t state)
{
    walk->visit[state] = walk->low[state] = ++walk->visits;
    walk->next_edge[state] = edges_start(walk->graph, state);
    walk->stack[walk->stacked++] = walk->path[walk->depth++] = state;
}

static void walk_from(struct tarjan *walk, uint32_t root)
{
    descend(walk, root);
    while (walk->depth) {
        const uint32_t state = walk->path[walk->depth - 1];
        if (walk->next_edge[state] < walk->graph->nodes[state].edges_end) {
            const uint32_t target = walk->graph->edges[walk->next_edge[state]];
            if (!walk->visit[target]) {
                descend(walk, target);
                continue;
            }
            if (!walk->component[target] && walk->low[target] < walk->low[state])
                walk->low[state] = walk->low[target];
            walk->next_edge[state]++;
            continue;
        }
        walk->depth--;
        while (walk->low[state] == walk->visit[state] && !walk->component[state])
            walk->component[walk->stack[--walk->stacked]] = walk->visit[state];
    }
}

static uint32_t *components(const struct graph *graph)
{
    const size_t count = graph->states.count;
    uint32_t *work = memory_new(5 * count, sizeof *work);
    struct tarjan walk = {
        .graph = graph,
        .component = memory_new(count, sizeof *work),
        .visit = work,
        .low = work + count,
        .next_edge = work + 2 * count,
        .stack = work + 3 * count,
        .path = work + 4 * count,
    };
    for (uint32_t state = 0; state < count; state++)
        if (!walk.visit[state])
            walk_from(&walk, state);
    free(work);
    return walk.component;
}

struct cycles graph_cycles(const struct graph *graph)
{
    enum { LOOPS = 1, LEAKS = 2 };
    const size_t count = graph->states.count;
    struct cycles cycles = { .component = components(graph), .looping = NO_STATE };
    uint8_t *kinds = memory_new(count + 1, sizeof *kinds);
    for (uint32_t state = 0; state < count; state++)
        for (uint32_t i = edges_start(graph, state); i < graph->nodes[state].edges_end; i++)
            kinds[cycles.component[state]] |=
                cycles.component[graph->edges[i]] == cycles.component[state] ? LOOPS : LEAKS;

    for (int rule = 0; rule < RULE_COUNT; rule++)
        cycles.trapped[rule] = NO_STATE;
    for (size_t state = count; state--;) {
        const uint8_t kind = kinds[cycles.component[state]];
        if (kind & LOOPS)
            cycles.looping = (int64_t)state;
        for (int rule = 0; kind == LOOPS && rule < RULE_COUNT; rule++)
            if (graph->nodes[state].at_rest & RULE_BIT(rule))
                cycles.trapped[rule] = (int64_t)state;
    }
    free(kinds);
    return cycles;
}

size_t graph_bytes(const struct graph *graph)
{
    const size_t for_cycles = 6 * sizeof(uint32_t) * graph->states.count;
    return table_bytes(&graph->states) + graph->node_capacity * sizeof *graph->nodes +
           graph->edge_capacity * sizeof *graph->edges + for_cycles;
}

void graph_free(struct graph *graph)
{
    table_clear(&graph->states);
    free(graph->nodes);
    free(graph->edges);
}
