/* A graph of values, and how taint spreads along it. A node is a variable, a member or the value of
 * an expression. What a node contains or points to is its children, and nodes that may be copies of
 * each other share theirs, as in Steensgaard's analysis of pointers. */
#ifndef PROGRAM_FLOW_TAINT_H
#define PROGRAM_FLOW_TAINT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint32_t node_id;

/* It stays clean, whatever flows into it. */
enum { CONSTANT = 0 };

/* A child's key is one of these, or a member's name, which is positive. Parameter n has
 * CHILD_PARAMETER - n. CHILD_CONTROL is what decides whether a function is called. */
enum { CHILD_TARGET = -1, CHILD_RESULT = -2, CHILD_CONTROL = -3, CHILD_PARAMETER = -4 };
enum {
    CHILD_UNION = INT32_MAX,        /* any member of a union */
    CHILD_ELEMENTS = INT32_MAX - 1, /* has the taint of the arrays within its parent */
};

/* Each is the position of a call that the value comes from, or 0. */
struct taint {
    uint32_t opaque; /* a value that a search does not vary */
    uint32_t id;     /* a thread's id, whole */
    uint32_t self;   /* the same, if it is from pthread_self() */
    uint32_t length; /* of tainted text, whole: it is opaque, but known not to be negative */
};

enum edge_kind {
    EDGE_COPY,
    EDGE_COMPUTE,  /* an id or a length becomes opaque */
    EDGE_EQUALITY, /* an id leaves no taint, and a length becomes opaque */
    EDGE_SIGN,     /* a length leaves no taint */
    EDGE_MEASURE,  /* any taint becomes a length */
};

struct taint_node {
    struct taint taint;
    bool narrow;        /* too small for an id, which becomes opaque here */
    bool written;       /* it is assigned, or its address is taken */
    node_id shares;     /* a node with the same children; itself if it has the list */
    uint32_t children;  /* the first, or 0 */
    struct taint inner; /* of its members, if it has the list */
};

struct taint_child {
    int32_t key;
    node_id node;
    uint32_t next;
};

/* Starts zeroed. */
struct taint_graph {
    struct taint_node *nodes;
    struct taint_child *children;
    struct taint_edge *edges;
    size_t node_count, node_capacity, child_count, child_capacity, edge_count, edge_capacity;
};

node_id taint_node(struct taint_graph *graph);
node_id taint_child(struct taint_graph *graph, node_id parent, int32_t key);

/* The child if it exists, or else CONSTANT. */
node_id taint_find(struct taint_graph *graph, node_id parent, int32_t key);

/* Of the nodes that share children, the one that has the list. */
node_id taint_owner(struct taint_graph *graph, node_id node);

void taint_edge(struct taint_graph *graph, node_id from, node_id to, enum edge_kind kind);

/* From now on the two have the same children. */
void taint_share(struct taint_graph *graph, node_id first, node_id second);

/* An assignment: a copy that shares children. */
void taint_assign(struct taint_graph *graph, node_id from, node_id to);

/* A new node with an edge from each. */
node_id taint_join(struct taint_graph *graph, node_id first, node_id second, enum edge_kind kind);

/* Spread the taint until nothing changes. */
void taint_spread(struct taint_graph *graph);

/* The call whose value this node has, unless that is only a thread's id; or 0. */
static inline uint32_t taint_source(const struct taint_graph *graph, node_id node)
{
    const struct taint taint = graph->nodes[node].taint;
    return taint.opaque ? taint.opaque : taint.length;
}

/* How many named members of it are used, and whether this one is. */
int taint_member_count(struct taint_graph *graph, node_id node);
bool taint_has_member(struct taint_graph *graph, node_id node, int32_t key);

void taint_free(const struct taint_graph *graph);

#endif
