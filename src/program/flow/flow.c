#include "program/flow/flow.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/flow/parser.h"

/* The function of this name, or CONSTANT. */
static node_id function_named(struct parser *parser, const char *name)
{
    const int64_t number = table_find(&parser->lexemes.names, key_of(name, strlen(name)));
    return number < 0 ? CONSTANT : parser_external(parser, (uint32_t)number + 1);
}

/* The calls that h2oviz makes and watches. */
static void connect_entries(struct parser *parser)
{
    enum { MOST_PARAMETERS = 3 };
    static const char *const atoms[] = { "hydrogen", "oxygen" };
    static const char *const releases[] = { "releaseHydrogen", "releaseOxygen" };
    struct taint_graph *graph = &parser->graph;
    const node_id object = taint_child(graph, function_named(parser, "h2oCreate"), CHILD_RESULT);
    for (size_t i = 0; i < ARRAY_LEN(atoms); i++) {
        const node_id atom = function_named(parser, atoms[i]);
        for (int32_t n = 0; n < MOST_PARAMETERS; n++)
            taint_assign(graph, object, taint_child(graph, atom, CHILD_PARAMETER - n));
        parser_sink(parser, taint_child(graph, function_named(parser, releases[i]), CHILD_CONTROL));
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
    for (size_t i = 0; i < parser->sink_count; i++) {
        const struct sink_use sink = parser->sinks[i];
        const uint32_t source = nodes[sink.node].taint.opaque;
        if (!source || (sink.if_written && !nodes[sink.if_written].written))
            continue;
        char place[32] = "the solution";
        if (sink.line)
            snprintf(place, sizeof place, "line %d", sink.line);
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
    struct parser parser = { request, lexemes_read(request->text, request->file), .at = 1 };
    parser.names = memory_new(parser.lexemes.names.count + 1, sizeof *parser.names);
    parser.variadic = taint_node(&parser.graph);
    parser.thread_results = taint_node(&parser.graph);
    parser.compared = taint_node(&parser.graph);
    while (parser_peek(&parser, 0)->kind != LEXEME_END)
        parse_declaration(&parser);
    connect_entries(&parser);
    taint_spread(&parser.graph);
    const bool accepted = judge(&parser, result, error);
    taint_free(&parser.graph);
    lexemes_free(&parser.lexemes);
    free(parser.names);
    free(parser.symbols);
    free(parser.members);
    free(parser.sinks);
    return accepted;
}
