#include "program/flow/flow.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/punning.h"

/* The function of this name, or CONSTANT. */
static node_id function_named(struct parser *parser, const char *name)
{
    const uint32_t number = lexemes_name(&parser->lexemes, name);
    return number ? parser_external(parser, number) : CONSTANT;
}

static node_id parameter_of(struct parser *parser, const char *function, int32_t n)
{
    return taint_child(&parser->graph, function_named(parser, function), CHILD_PARAMETER - n);
}

/* The set-up's object goes to the atoms. */
static void connect_entries(struct parser *parser)
{
    enum { MOST_PARAMETERS = 3 };
    const struct flow_request *request = parser->request;
    struct taint_graph *graph = &parser->graph;
    const node_id object =
        taint_child(graph, function_named(parser, request->set_up), CHILD_RESULT);
    taint_share(graph, object, parameter_of(parser, request->set_up, 0));
    for (size_t i = 0; i < ARRAY_LEN(request->atoms); i++)
        for (int32_t n = 0; n < MOST_PARAMETERS; n++)
            taint_assign(graph, object, parameter_of(parser, request->atoms[i], n));
}

static const struct sink_use *first_tainted_sink(const struct parser *parser)
{
    const struct taint_node *nodes = parser->graph.nodes;
    for (size_t i = 0; i < parser->sink_count; i++) {
        const struct sink_use *sink = &parser->sinks[i];
        if (taint_source(&parser->graph, sink->node) &&
            (!sink->if_written || nodes[sink->if_written].written))
            return sink;
    }
    return NULL;
}

/* Whether the file would be accepted if these two were random numbers. */
static bool steer_nothing(struct parser *parser, node_id first, node_id second)
{
    struct taint_graph *graph = &parser->graph;
    struct taint_node *before = memory_copy(graph->nodes, graph->node_count * sizeof *before);
    graph->nodes[first].taint.opaque = graph->nodes[second].taint.opaque = 1;
    taint_spread(graph);
    const bool harmless = !first_tainted_sink(parser);
    memcpy(graph->nodes, before, graph->node_count * sizeof *before);
    free(before);
    return harmless;
}

enum address_use { ADDRESS_MATTERS, ADDRESS_FOLLOWED, ADDRESS_ONLY_READ };

/* The atoms' argument is traced as a thread's id is. It may be followed or passed on, which are
 * sinks; but if it is compared or computed from, a copy elsewhere would not do for it. */
static enum address_use address_use(struct parser *parser, node_id first, node_id second,
                                    bool *freed)
{
    struct taint_graph *graph = &parser->graph;
    struct taint_node *before = memory_copy(graph->nodes, graph->node_count * sizeof *before);
    graph->nodes[first].taint = graph->nodes[second].taint = (struct taint){ .id = 1, .self = 1 };
    graph->nodes[parser->lent].taint = graph->nodes[parser->freed].taint = (struct taint){ 0 };
    taint_spread(graph);
    for (size_t i = 0; i < parser->sink_count; i++)
        graph->nodes[parser->sinks[i].node].taint.opaque = 0;
    bool matters = graph->nodes[parser->compared].taint.self;
    for (size_t i = 0; i < graph->node_count; i++)
        matters |= graph->nodes[i].taint.opaque && !before[i].taint.opaque;
    *freed = graph->nodes[parser->freed].taint.id;
    const bool lent = graph->nodes[parser->lent].taint.id;
    memcpy(graph->nodes, before, graph->node_count * sizeof *before);
    free(before);
    return matters ? ADDRESS_MATTERS : lent ? ADDRESS_FOLLOWED : ADDRESS_ONLY_READ;
}

static enum label label_of(struct parser *parser, bool *freed)
{
    struct taint_graph *graph = &parser->graph;
    const node_id first = parameter_of(parser, parser->request->atoms[0], 0);
    const node_id second = parameter_of(parser, parser->request->atoms[1], 0);
    const node_id number = taint_child(graph, first, CHILD_TARGET); /* the two share it */
    if (steer_nothing(parser, first, second))
        return LABEL_ARGUMENT;
    return !taint_member_count(graph, number) && steer_nothing(parser, number, number) &&
                   address_use(parser, first, second, freed) == ADDRESS_ONLY_READ
               ? LABEL_TARGET
               : LABEL_NONE;
}

static void list_members(struct parser *parser, struct flow_members *members, bool *freed)
{
    struct taint_graph *graph = &parser->graph;
    const node_id first = parameter_of(parser, parser->request->atoms[0], 0);
    const node_id second = parameter_of(parser, parser->request->atoms[1], 0);
    const node_id record = taint_child(graph, first, CHILD_TARGET);
    if (taint_has_member(graph, record, CHILD_UNION) ||
        address_use(parser, first, second, freed) == ADDRESS_MATTERS)
        return;
    for (size_t i = 0; i < parser->lexemes.count; i++) {
        const struct lexeme *word = &parser->lexemes.items[i];
        if (!word->name || !taint_has_member(graph, record, (int32_t)word->name) ||
            text_has_word(members->used, word->text, strlen(word->text)))
            continue;
        const node_id member = taint_child(graph, record, (int32_t)word->name);
        text_append(members->used, sizeof members->used, "%s ", word->text);
        if (steer_nothing(parser, member, member))
            text_append(members->labels, sizeof members->labels, "%s ", word->text);
        members->count++;
    }
}

static bool judge(const struct parser *parser, struct flow_result *result, struct error *error)
{
    const struct taint_node *nodes = parser->graph.nodes;
    const struct lexeme *lexemes = parser->lexemes.items;
    if (parser->failed_at) {
        result->line = lexemes[parser->failed_at].line;
        return error_set(error,
                         "is refused: its random numbers, times and thread ids cannot be "
                         "followed through the syntax at \"%.40s\"",
                         lexemes[parser->failed_at].text);
    }
    result->compares_self = nodes[parser->compared].taint.self != 0;
    result->shuffles = nodes[parser->main_addresses].taint.opaque != 0;
    result->sizes_vary = nodes[parser->sizes].taint.opaque != 0;
    const struct sink_use *sink = first_tainted_sink(parser);
    if (sink) {
        const uint32_t source = taint_source(&parser->graph, sink->node);
        char place[32] = "the solution";
        if (sink->line)
            snprintf(place, sizeof place, "line %d", sink->line);
        const char *name = lexemes[source].text;
        result->line = lexemes[source].line;
        return error_set(error, "uses %s, which is refused here: its value steers %s. %s", name,
                         place,
                         strstr(name, "thr")
                             ? "A thread's id may only be printed, or compared whole for equality"
                             : "Only one value is tried, so it may reach only a sleep, a deadline "
                               "or output");
    }
    return true;
}

bool flow_check(const struct flow_request *request, struct flow_result *result, struct error *error)
{
    struct parser parser = parser_read(request);
    /* main() gives each kind of atom its own argument, perhaps of a type of its own. */
    const bool runs_main = request->is_reachable(request->context, "main");
    if (!runs_main || request->is_reachable(request->context, request->set_up))
        connect_entries(&parser);
    punning_resolve(&parser);
    taint_spread(&parser.graph);
    const bool accepted = judge(&parser, result, error);
    if (accepted && runs_main) {
        connect_entries(&parser);
        punning_resolve(&parser);
        taint_spread(&parser.graph);
        result->label = label_of(&parser, &result->frees_argument);
        if (!result->label)
            list_members(&parser, &result->members, &result->frees_argument);
    }
    parser_free(&parser);
    return accepted;
}
