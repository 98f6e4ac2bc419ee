#include "program/flow/taint.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

struct taint_edge {
    node_id from, to;
    enum edge_kind kind;
};

node_id taint_node(struct taint_graph *graph)
{
    const node_id node = graph->node_count ? (node_id)graph->node_count : CONSTANT + 1;
    graph->node_count = node + 1U;
    graph->nodes = memory_reserve(graph->nodes, &graph->node_capacity, graph->node_count,
                                  sizeof *graph->nodes);
    graph->nodes[node].shares = node;
    return node;
}

node_id taint_owner(struct taint_graph *graph, node_id node)
{
    struct taint_node *nodes = graph->nodes;
    while (nodes[node].shares != node)
        node = nodes[node].shares = nodes[nodes[node].shares].shares;
    return node;
}

node_id taint_find(struct taint_graph *graph, node_id parent, int32_t key)
{
    uint32_t at = graph->nodes[taint_owner(graph, parent)].children;
    while (at && graph->children[at].key != key)
        at = graph->children[at].next;
    return at ? graph->children[at].node : CONSTANT;
}

static void add_child(struct taint_graph *graph, node_id parent, int32_t key, node_id node)
{
    uint32_t *first = &graph->nodes[taint_owner(graph, parent)].children;
    const uint32_t at = (uint32_t)++graph->child_count;
    graph->children =
        memory_reserve(graph->children, &graph->child_capacity, at + 1U, sizeof *graph->children);
    graph->children[at] = (struct taint_child){ key, node, *first };
    *first = at;
}

node_id taint_child(struct taint_graph *graph, node_id parent, int32_t key)
{
    node_id child = parent ? taint_find(graph, parent, key) : CONSTANT;
    if (child)
        return child;
    child = taint_node(graph);
    if (parent)
        add_child(graph, parent, key, child);
    return child;
}

void taint_edge(struct taint_graph *graph, node_id from, node_id to, enum edge_kind kind)
{
    if (!from || !to)
        return;
    graph->edges = memory_reserve(graph->edges, &graph->edge_capacity, graph->edge_count + 1,
                                  sizeof *graph->edges);
    graph->edges[graph->edge_count++] = (struct taint_edge){ from, to, kind };
}

void taint_share(struct taint_graph *graph, node_id first, node_id second)
{
    if (!first || !second)
        return;
    first = taint_owner(graph, first);
    second = taint_owner(graph, second);
    if (first == second)
        return;
    graph->nodes[second].shares = first;
    for (uint32_t at = graph->nodes[second].children; at; at = graph->children[at].next) {
        const struct taint_child child = graph->children[at];
        const node_id twin = taint_find(graph, first, child.key);
        if (!twin)
            add_child(graph, first, child.key, child.node);
        taint_edge(graph, twin, child.node, EDGE_COPY);
        taint_assign(graph, child.node, twin);
    }
}

void taint_assign(struct taint_graph *graph, node_id from, node_id to)
{
    taint_edge(graph, from, to, EDGE_COPY);
    taint_share(graph, from, to);
}

node_id taint_join(struct taint_graph *graph, node_id first, node_id second, enum edge_kind kind)
{
    const node_id node = first || second ? taint_node(graph) : CONSTANT;
    taint_edge(graph, first, node, kind);
    taint_edge(graph, second, node, kind);
    return node;
}

static uint32_t first_of(uint32_t first, uint32_t second)
{
    return first ? first : second;
}

static struct taint along(struct taint from, enum edge_kind kind)
{
    const uint32_t any = first_of(from.opaque, first_of(from.id, from.length));
    switch (kind) {
    case EDGE_COMPUTE:
        return (struct taint){ .opaque = any };
    case EDGE_EQUALITY:
        return (struct taint){ .opaque = first_of(from.opaque, from.length) };
    case EDGE_SIGN:
        return (struct taint){ from.opaque, from.id, from.self, .length = 0 };
    case EDGE_MEASURE:
        return (struct taint){ .length = any };
    default:
        return from;
    }
}

/* Returns whether `into` changed. */
static bool absorb(struct taint *into, struct taint from, enum edge_kind kind)
{
    const struct taint old = *into, new = along(from, kind);
    *into = (struct taint){ first_of(old.opaque, new.opaque), first_of(old.id, new.id),
                            first_of(old.self, new.self), first_of(old.length, new.length) };
    return memcmp(into, &old, sizeof old) != 0;
}

/* A tainted struct taints each member. A tainted member taints only what is computed from the
 * struct's bytes as a whole. */
static bool spread_within(struct taint_graph *graph, node_id id)
{
    struct taint_node *node = &graph->nodes[id], *owner = &graph->nodes[taint_owner(graph, id)];
    bool changed =
        node->narrow && absorb(&node->taint, (struct taint){ .id = node->taint.id }, EDGE_COMPUTE);
    for (uint32_t at = owner->children; at; at = graph->children[at].next) {
        const struct taint_child child = graph->children[at];
        if (child.key < 0)
            continue;
        struct taint *member = &graph->nodes[child.node].taint;
        changed |= absorb(member, node->taint, EDGE_COPY);
        changed |= absorb(&owner->inner, *member, EDGE_COPY);
        changed |=
            absorb(&owner->inner, graph->nodes[taint_owner(graph, child.node)].inner, EDGE_COPY);
    }
    return changed;
}

void taint_spread(struct taint_graph *graph)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t i = 0; i < graph->edge_count; i++) {
            const struct taint_edge edge = graph->edges[i];
            struct taint *to = &graph->nodes[edge.to].taint;
            changed |= absorb(to, graph->nodes[edge.from].taint, edge.kind);
            if (edge.kind != EDGE_COPY)
                changed |= absorb(to, graph->nodes[taint_owner(graph, edge.from)].inner, edge.kind);
        }
        for (node_id node = CONSTANT + 1; node < graph->node_count; node++)
            changed |= spread_within(graph, node);
    }
}

int taint_member_count(struct taint_graph *graph, node_id node)
{
    int count = 0;
    for (uint32_t at = graph->nodes[taint_owner(graph, node)].children; at;
         at = graph->children[at].next)
        count += graph->children[at].key > 0 && graph->children[at].key != CHILD_ELEMENTS;
    return count;
}

bool taint_has_member(struct taint_graph *graph, node_id node, int32_t key)
{
    return taint_find(graph, node, key) != CONSTANT;
}

void taint_free(const struct taint_graph *graph)
{
    free(graph->nodes);
    free(graph->children);
    free(graph->edges);
}
