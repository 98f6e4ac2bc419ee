/* Statements, and what decides whether each runs. */
#include "base/memory.h"
#include "program/flow/parser.h"

static struct operand parse_statement(struct parser *parser);

/* Whether an id is zero does not depend on which id it is. */
static node_id truth_of(struct parser *parser, struct operand condition)
{
    return taint_join(&parser->graph, condition.node, CONSTANT, EDGE_EQUALITY);
}

static struct operand parse_condition(struct parser *parser)
{
    parser_expect(parser, "(");
    const struct operand condition = parse_expression(parser);
    parser_expect(parser, ")");
    return condition;
}

static void parse_if(struct parser *parser)
{
    const uint32_t keyword = parser->at - 1;
    const node_id outer = parser->branch, condition = truth_of(parser, parse_condition(parser));
    parser->ifs = memory_reserve(parser->ifs, &parser->if_capacity, parser->if_count + 1,
                                 sizeof *parser->ifs);
    parser->ifs[parser->if_count++] = (struct c_if){ keyword, condition };
    parser->branch = taint_join(&parser->graph, outer, condition, EDGE_COPY);
    parse_statement(parser);
    if (parser_accept(parser, "else"))
        parse_statement(parser);
    parser->branch = outer;
}

static void parse_switch(struct parser *parser)
{
    const node_id outer = parser->branch, breaks = parser->breaks;
    const node_id value = parse_condition(parser).node;
    parser->branch = parser->breaks = taint_node(&parser->graph);
    taint_edge(&parser->graph, outer, parser->branch, EDGE_COPY);
    taint_edge(&parser->graph, value, parser->branch, EDGE_COMPUTE);
    parse_statement(parser);
    parser->branch = outer;
    parser->breaks = breaks;
}

/* Reads the rest of a loop, and returns its condition. *counts says that it visibly counts up or
 * down to a bound, so that it ends whatever the tainted values are. */
static struct operand parse_loop_parts(struct parser *parser, char keyword, bool *counts)
{
    const struct effects before = parser->effects;
    struct operand condition = { 0 };
    bool steps = false;
    if (keyword == 'f') {
        if (!parser_sees(parser, ";"))
            condition = parse_expression(parser);
        parser_expect(parser, ";");
        if (!parser_sees(parser, ")"))
            parse_expression(parser);
        parser_expect(parser, ")");
        steps = parser->effects.assignments > before.assignments &&
                parser->effects.other_calls == before.other_calls;
        parse_statement(parser);
    } else if (keyword == 'w') {
        condition = parse_condition(parser);
        parse_statement(parser);
    } else {
        parse_statement(parser);
        parser_expect(parser, "while");
        condition = parse_condition(parser);
        parser_expect(parser, ";");
    }
    const struct effects after = parser->effects;
    *counts = condition.ordered &&
              (steps || (after.assignments > before.assignments && after.draws == before.draws &&
                         after.other_calls == before.other_calls));
    /* main() gets a new number at each draw, so it may go on until it has started every atom. */
    *counts |= parser->in_main && after.draws > before.draws && after.starts > before.starts;
    return condition;
}

static void parse_loop(struct parser *parser)
{
    struct taint_graph *graph = &parser->graph;
    const size_t scope = parser->symbol_count;
    const char keyword = *parser_next(parser)->text;
    if (keyword == 'f') {
        parser_expect(parser, "(");
        parse_statement(parser);
    }
    const node_id outer = parser->branch, returned = parser->returned;
    const node_id breaks = parser->breaks, continues = parser->continues;
    const node_id ends = parser->breaks = taint_node(graph);
    parser->branch = parser->continues = taint_join(graph, outer, ends, EDGE_COPY);
    bool counts = false;
    const uint32_t start = parser->at;
    const struct operand condition = parse_loop_parts(parser, keyword, &counts);
    taint_edge(graph, truth_of(parser, condition), ends, EDGE_COPY);
    if (parser->returned != returned)
        taint_edge(graph, parser->returned, ends, EDGE_COPY);
    if (!counts) {
        const uint32_t end = parser->at;
        parser->at = start; /* for the line */
        parser_sink(parser, ends);
        parser->at = end;
    }
    parser->branch = outer;
    parser->breaks = breaks;
    parser->continues = continues;
    parser_leave_scope(parser, scope);
}

static void parse_return(struct parser *parser)
{
    const node_id result = taint_child(&parser->graph, parser->function, CHILD_RESULT);
    if (!parser_sees(parser, ";")) {
        taint_assign(&parser->graph, parse_expression(parser).node, result);
        taint_edge(&parser->graph, parser_control(parser), result, EDGE_COPY);
    }
    parser->returned = parser_control(parser);
}

/* A statement that ends with a semicolon of its own. */
static struct operand parse_simple(struct parser *parser)
{
    struct operand value = { 0 };
    if (parser_accept(parser, "return")) {
        parse_return(parser);
    } else if (parser_accept(parser, "break")) {
        taint_edge(&parser->graph, parser_control(parser), parser->breaks, EDGE_COPY);
    } else if (parser_accept(parser, "continue")) {
        taint_edge(&parser->graph, parser_control(parser), parser->continues, EDGE_COPY);
    } else if (parser_accept(parser, "goto")) {
        parser_next(parser);
        parser_effect(parser, CONSTANT);
    } else if (parser_accept(parser, "asm __asm __asm__ __label__")) {
        while (!parser->failed_at && !parser_sees(parser, ";"))
            parser_skip_group(parser);
    } else if (!parser_sees(parser, ";")) {
        value = parse_expression(parser);
    }
    parser_expect(parser, ";");
    return value;
}

static void skip_labels(struct parser *parser)
{
    while (parser_sees(parser, "case") ||
           (parser_peek(parser, 0)->name && *parser_peek(parser, 1)->text == ':')) {
        parser->after_label |= !parser_sees(parser, "case default");
        while (parser_until(parser, ":"))
            parser_skip_group(parser);
    }
}

static struct operand parse_statement(struct parser *parser)
{
    struct operand value = { 0 };
    if (!parser_descend(parser))
        return value;
    skip_labels(parser);
    parser_accept(parser, "__extension__");
    if (parser_sees(parser, "{"))
        parse_block(parser);
    else if (parser_accept(parser, "if"))
        parse_if(parser);
    else if (parser_accept(parser, "switch"))
        parse_switch(parser);
    else if (parser_sees(parser, "for while do"))
        parse_loop(parser);
    else if (parse_sees_type(parser, 0))
        parse_declaration(parser);
    else if (!parser_sees(parser, "}")) /* which may follow a label */
        value = parse_simple(parser);
    parser->depth--;
    return value;
}

struct operand parse_block(struct parser *parser)
{
    const size_t scope = parser->symbol_count;
    struct operand value = { 0 };
    parser_expect(parser, "{");
    while (parser_until(parser, "}"))
        value = parse_statement(parser);
    parser_leave_scope(parser, scope);
    return value;
}
