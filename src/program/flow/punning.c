#include "program/flow/punning.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* What the views say of a class: the nodes that share one list of children. */
struct class
{
    uint32_t record; /* the first member of the outermost struct that it is viewed as, or 0 */
    bool unknown;    /* one view is a `typeof` */
    bool pointer, array;
    bool stored_array;  /* as a member or an element, where it is no mere address */
    bool stored_number; /* as an element, a target or a member of a union */
    bool punned;
};

/* One round of the analysis. Nothing is shared until every view has been handed down. */
struct round {
    struct parser *parser;
    struct taint_graph *graph;
    struct class *classes; /* by owner */
    struct table seen;
    struct c_view *views; /* of structs, each once, by owner */
    size_t view_count, view_capacity;
    bool changed;
};

static uint32_t record_of(const struct parser *parser, struct c_shape shape)
{
    if (shape.levels)
        return 0;
    return shape.members || !shape.tag ? shape.members : parser->names[shape.tag].members;
}

/* Whether two structs are written alike, word for word. */
static bool are_alike(const struct parser *parser, uint32_t left, uint32_t right)
{
    const struct lexeme *a = &parser->lexemes.items[parser->members[left].position];
    const struct lexeme *b = &parser->lexemes.items[parser->members[right].position];
    for (int open = 1; left != right && open && a->kind != LEXEME_END; a++, b++) {
        if (strcmp(a->text, b->text) != 0)
            return false;
        open += lexeme_is(a, "{") - lexeme_is(a, "}");
    }
    return true;
}

/* Whether a pointer to `outer` may rightly be turned into one to `inner`, and back. */
static bool encloses(const struct parser *parser, uint32_t outer, uint32_t inner)
{
    bool found = outer && inner && are_alike(parser, outer, inner);
    for (uint32_t at = outer; at && !found;
         at = parser->uses_offsetof ? parser->members[at].next : 0) {
        const struct c_shape shape = parser->members[at].type.shape;
        found = !shape.levels && encloses(parser, shape.members, inner);
    }
    return found;
}

static node_id member_node(const struct round *round, node_id parent, const struct c_member *member)
{
    return taint_find(round->graph, parent, parser_key(round->parser, (uint32_t)member->key));
}

enum storage { LOOSE, IN_STRUCT, IN_BYTES };

static void add_view(struct round *round, node_id node, struct c_shape shape, enum storage storage);

static void view_members(struct round *round, node_id node, uint32_t first)
{
    for (uint32_t at = first; at; at = round->parser->members[at].next) {
        const struct c_member *member = &round->parser->members[at];
        if (member->key)
            add_view(round, member_node(round, node, member), member->type.shape,
                     round->parser->names[member->key].in_union ? IN_BYTES : IN_STRUCT);
        else
            view_members(round, node, member->type.members);
    }
}

static void view_record(struct round *round, node_id node, uint32_t record)
{
    struct class *class = &round->classes[node];
    if (!class->record || encloses(round->parser, record, class->record))
        class->record = record;
    round->views = memory_reserve(round->views, &round->view_capacity, round->view_count + 1,
                                  sizeof *round->views);
    round->views[round->view_count++] = (struct c_view){ node, { .members = record } };
    view_members(round, node, record);
}

static void add_view(struct round *round, node_id node, struct c_shape shape, enum storage storage)
{
    if (!node)
        return;
    node = taint_owner(round->graph, node);
    const uint64_t identity[] = {
        node, shape.levels, shape.members, shape.tag, shape.base, storage
    };
    const size_t known = round->seen.count;
    if (table_number(&round->seen, key_of(identity, sizeof identity)) < known)
        return;
    struct class *class = &round->classes[node];
    const enum c_level level = shape_outermost(shape);
    const struct c_shape rest = shape_within(shape);
    if (level == LEVEL_FUNCTION) {
        add_view(round, taint_find(round->graph, node, CHILD_RESULT), rest, LOOSE);
    } else if (level == LEVEL_POINTER && shape_outermost(rest) == LEVEL_FUNCTION) {
        add_view(round, node, rest, LOOSE);
    } else if (level != LEVEL_NONE) {
        *(level == LEVEL_ARRAY ? &class->array : &class->pointer) = true;
        class->stored_array |= level == LEVEL_ARRAY && storage != LOOSE;
        add_view(round, taint_find(round->graph, node, CHILD_TARGET), rest, IN_BYTES);
    } else if (shape.base == BASE_UNKNOWN) {
        class->unknown = true;
        for (uint32_t at = round->graph->nodes[node].children; at;
             at = round->graph->children[at].next)
            add_view(round, round->graph->children[at].node, shape, LOOSE);
    } else if (record_of(round->parser, shape)) {
        view_record(round, node, record_of(round->parser, shape));
    } else {
        class->stored_number |= shape.base == BASE_NUMBER && storage == IN_BYTES;
    }
}

static void share(struct round *round, node_id first, node_id second)
{
    round->changed |= taint_owner(round->graph, first) != taint_owner(round->graph, second);
    taint_share(round->graph, first, second);
}

/* The taint of an array's elements is on its target, and so would be no part of its struct's. */
static void hold_elements(struct round *round, node_id holder, node_id array, struct c_shape shape)
{
    for (; array && shape_outermost(shape) == LEVEL_ARRAY; shape = shape_within(shape)) {
        array = taint_find(round->graph, array, CHILD_TARGET);
        if (array)
            taint_edge(round->graph, array, taint_child(round->graph, holder, CHILD_ELEMENTS),
                       EDGE_COMPUTE);
    }
}

/* The class of a struct's member has been viewed as something that reaches beyond that member, or
 * the struct's own class as the member. */
static bool is_joined_to(const struct round *round, struct c_view parent,
                         const struct c_member *member, node_id child)
{
    const struct parser *parser = round->parser;
    const uint32_t type = record_of(parser, member->type.shape);
    const uint32_t seen = round->classes[child].record;
    if (seen && !encloses(parser, type, seen) &&
        (!parser->names[member->key].in_union || encloses(parser, seen, parent.shape.members)))
        return true;
    for (size_t i = 0; type && i < round->view_count; i++)
        if (round->views[i].node == parent.node &&
            encloses(parser, type, round->views[i].shape.members))
            return true;
    return false;
}

/* How many of the members from `first` on, and of those of its anonymous members, the node uses. */
static int members_used(const struct round *round, node_id node, uint32_t first)
{
    int count = 0;
    for (uint32_t at = first; at; at = round->parser->members[at].next) {
        const struct c_member *member = &round->parser->members[at];
        count += member->key ? taint_has_member(round->graph, node, member->key)
                             : members_used(round, node, member->type.members);
    }
    return count;
}

/* Without a view to go by, the members that are used must tell which struct it is. Behind a
 * `typeof` may be any struct that has one of them. */
static bool is_ambiguous(const struct round *round, node_id node)
{
    const struct parser *parser = round->parser;
    const int used =
        taint_member_count(round->graph, node) - taint_has_member(round->graph, node, CHILD_UNION);
    uint32_t fitting = 0;
    for (uint32_t first = 1; used > 1 && first <= parser->member_count; first++) {
        if (!parser->members[first].position ||
            members_used(round, node, first) < (round->classes[node].unknown ? 1 : used))
            continue;
        if (fitting && !are_alike(parser, fitting, first))
            return true;
        fitting = first;
    }
    return used > 1 && !fitting;
}

static void judge_classes(struct round *round, size_t count)
{
    for (size_t i = 0; i < round->view_count; i++) {
        struct class *class = &round->classes[round->views[i].node];
        class->punned |= class->pointer || class->array ||
                         !encloses(round->parser, class->record, round->views[i].shape.members);
    }
    for (node_id node = CONSTANT + 1; node < count; node++) {
        struct class *class = &round->classes[node];
        class->punned |= class->stored_array && class->stored_number;
        if ((class->unknown || !class->record) && taint_owner(round->graph, node) == node)
            class->punned |= is_ambiguous(round, node);
    }
}

/* Pairs of nodes that are to share their children. */
struct pairs {
    node_id (*items)[2];
    size_t count, capacity;
};

static void add_pair(struct pairs *pairs, node_id first, node_id second)
{
    pairs->items =
        memory_reserve(pairs->items, &pairs->capacity, pairs->count + 1, sizeof *pairs->items);
    pairs->items[pairs->count][0] = first;
    pairs->items[pairs->count++][1] = second;
}

static void join_members(const struct round *round, struct c_view view, uint32_t first,
                         struct pairs *pairs)
{
    for (uint32_t at = first; at; at = round->parser->members[at].next) {
        const struct c_member *member = &round->parser->members[at];
        const node_id child = member->key ? member_node(round, view.node, member) : CONSTANT;
        if (!member->key)
            join_members(round, view, member->type.members, pairs);
        else if (child && is_joined_to(round, view, member, taint_owner(round->graph, child)))
            add_pair(pairs, view.node, child);
    }
}

/* The first thing within that is no array. */
static node_id innermost(const struct round *round, node_id node)
{
    for (int depth = 0; node && depth < MOST_LEVELS; depth++) {
        if (!round->classes[taint_owner(round->graph, node)].array)
            break;
        node = taint_find(round->graph, node, CHILD_TARGET);
    }
    return node;
}

/* Once the parts of a class are in the class, so are theirs, and all its pointers have one target.
 */
static void flatten(const struct round *round, node_id node, struct pairs *pairs)
{
    const struct taint_graph *graph = round->graph;
    for (uint32_t at = graph->nodes[node].children; at; at = graph->children[at].next) {
        const struct taint_child child = graph->children[at];
        const bool is_part =
            child.key > 0 || (child.key == CHILD_TARGET && round->classes[node].array);
        const node_id part = is_part ? innermost(round, child.node) : CONSTANT;
        if (part)
            add_pair(pairs, node, part);
    }
}

static void hold_member_elements(struct round *round, node_id node, uint32_t first)
{
    for (uint32_t at = first; at; at = round->parser->members[at].next) {
        const struct c_member *member = &round->parser->members[at];
        if (member->key)
            hold_elements(round, node, member_node(round, node, member), member->type.shape);
        else
            hold_member_elements(round, node, member->type.members);
    }
}

/* Once the classes are final. Each node of a punned class has the taint of all its parts. */
static void add_edges(struct round *round, size_t count)
{
    for (size_t i = 0; i < round->view_count; i++)
        hold_member_elements(round, round->views[i].node, round->views[i].shape.members);
    for (node_id node = CONSTANT + 1; node < count; node++) {
        const struct class *class = &round->classes[taint_owner(round->graph, node)];
        if (class->punned)
            taint_edge(round->graph, node, node, EDGE_COMPUTE);
        if (class->punned && class->array)
            hold_elements(round, node, node, (struct c_shape){ .levels = LEVEL_ARRAY });
    }
}

/* Returns whether any classes were merged. `punned` has a flag for each node, which stays set. */
static bool run_round(struct parser *parser, bool *punned)
{
    struct taint_graph *graph = &parser->graph;
    const size_t count = graph->node_count;
    struct round round = { parser, graph, .classes = memory_new(count, sizeof *round.classes) };
    struct pairs pairs = { 0 };
    for (size_t i = 0; i < parser->view_count; i++)
        add_view(&round, parser->views[i].node, parser->views[i].shape, LOOSE);
    for (node_id node = CONSTANT + 1; node < count; node++)
        round.classes[taint_owner(graph, node)].punned |= punned[node];
    judge_classes(&round, count);

    for (size_t i = 0; i < round.view_count; i++)
        join_members(&round, round.views[i], round.views[i].shape.members, &pairs);
    for (node_id node = CONSTANT + 1; node < count; node++)
        if ((punned[node] = round.classes[node].punned))
            flatten(&round, node, &pairs);
    for (size_t i = 0; i < pairs.count; i++)
        share(&round, pairs.items[i][0], pairs.items[i][1]);
    if (!round.changed)
        add_edges(&round, count);
    free(pairs.items);
    free(round.classes);
    free(round.views);
    table_clear(&round.seen);
    return round.changed;
}

void punning_resolve(struct parser *parser)
{
    bool *punned = memory_new(parser->graph.node_count, sizeof *punned);
    while (run_round(parser, punned))
        continue;
    free(punned);
}
