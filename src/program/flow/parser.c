#include "program/flow/parser.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { DEEPEST = 400 };

struct parser parser_read(const struct flow_request *request)
{
    struct parser parser = { request, lexemes_read(request->text, request->file), .at = 1 };
    parser.names = memory_new(parser.lexemes.names.count + 1, sizeof *parser.names);
    parser.variadic = taint_node(&parser.graph);
    parser.thread_results = taint_node(&parser.graph);
    parser.compared = taint_node(&parser.graph);
    parser.lent = taint_node(&parser.graph);
    parser.freed = taint_node(&parser.graph);
    parser.sizes = taint_node(&parser.graph);
    parser.main_addresses = taint_node(&parser.graph);
    parser.other_functions = taint_node(&parser.graph);
    while (parser_peek(&parser, 0)->kind != LEXEME_END)
        parse_declaration(&parser);
    return parser;
}

void parser_free(struct parser *parser)
{
    taint_free(&parser->graph);
    lexemes_free(&parser->lexemes);
    free(parser->names);
    free(parser->symbols);
    free(parser->members);
    free(parser->sinks);
    free(parser->locals);
    free(parser->views);
    free(parser->ifs);
}

const struct lexeme *parser_peek(const struct parser *parser, uint32_t ahead)
{
    const size_t last = parser->lexemes.count - 1, at = (size_t)parser->at + ahead;
    return &parser->lexemes.items[at < last && !parser->failed_at ? at : last];
}

const struct lexeme *parser_next(struct parser *parser)
{
    const struct lexeme *lexeme = parser_peek(parser, 0);
    if (lexeme->kind == LEXEME_END)
        parser_fail(parser);
    else
        parser->at++;
    return lexeme;
}

bool parser_sees(const struct parser *parser, const char *texts)
{
    return lexeme_is(parser_peek(parser, 0), texts);
}

bool parser_accept(struct parser *parser, const char *texts)
{
    const bool seen = parser_sees(parser, texts);
    parser->at += seen;
    return seen;
}

void parser_expect(struct parser *parser, const char *text)
{
    if (!parser_accept(parser, text))
        parser_fail(parser);
}

bool parser_until(struct parser *parser, const char *closer)
{
    if (parser_peek(parser, 0)->kind == LEXEME_END)
        parser_fail(parser);
    return !parser->failed_at && !parser_accept(parser, closer);
}

void parser_skip_group(struct parser *parser)
{
    int open = 0;
    do {
        open += parser_sees(parser, "( [ {") - parser_sees(parser, ") ] }");
        parser_next(parser);
    } while (open > 0 && !parser->failed_at);
}

void parser_fail(struct parser *parser)
{
    if (!parser->failed_at)
        parser->failed_at = parser->at;
}

bool parser_descend(struct parser *parser)
{
    if (parser->depth == DEEPEST)
        parser_fail(parser);
    parser->depth += !parser->failed_at;
    return !parser->failed_at;
}

const struct c_symbol *parser_symbol(const struct parser *parser, const struct lexeme *word)
{
    const uint32_t symbol = parser->names[word->name].symbol;
    return word->name && symbol ? &parser->symbols[symbol] : NULL;
}

void parser_declare(struct parser *parser, struct c_symbol symbol)
{
    const uint32_t number = (uint32_t)++parser->symbol_count;
    parser->symbols = memory_reserve(parser->symbols, &parser->symbol_capacity, number + 1U,
                                     sizeof *parser->symbols);
    symbol.shadowed = parser->names[symbol.name].symbol;
    parser->symbols[number] = symbol;
    parser->names[symbol.name].symbol = number;
}

void parser_leave_scope(struct parser *parser, size_t symbol_count)
{
    for (; parser->symbol_count > symbol_count; parser->symbol_count--) {
        const struct c_symbol *symbol = &parser->symbols[parser->symbol_count];
        parser->names[symbol->name].symbol = symbol->shadowed;
    }
}

bool parser_is_atom(const struct parser *parser, const struct lexeme *word)
{
    const char *const *atoms = parser->request->atoms;
    return atoms[0] && (strcmp(word->text, atoms[0]) == 0 || strcmp(word->text, atoms[1]) == 0);
}

node_id parser_external(struct parser *parser, uint32_t name)
{
    if (!parser->names[name].external)
        parser->names[name].external = taint_node(&parser->graph);
    return parser->names[name].external;
}

int32_t parser_key(const struct parser *parser, uint32_t name)
{
    return parser->names[name].in_union ? CHILD_UNION : (int32_t)name;
}

void parser_view(struct parser *parser, node_id node, struct c_type type)
{
    if (!node)
        return;
    parser->views = memory_reserve(parser->views, &parser->view_capacity, parser->view_count + 1,
                                   sizeof *parser->views);
    parser->views[parser->view_count++] = (struct c_view){ node, type.shape };
}

node_id parser_member(struct parser *parser, node_id parent, uint32_t name)
{
    const struct c_name *known = &parser->names[name];
    const node_id member = taint_child(&parser->graph, parent, parser_key(parser, name));
    parser->graph.nodes[member].narrow |= known->narrow_member && !known->wide_member;
    return member;
}

node_id parser_control(struct parser *parser)
{
    return taint_join(&parser->graph, parser->branch, parser->returned, EDGE_COPY);
}

static void add_sink(struct parser *parser, node_id node, node_id if_written)
{
    if (!node)
        return;
    parser->sinks = memory_reserve(parser->sinks, &parser->sink_capacity, parser->sink_count + 1,
                                   sizeof *parser->sinks);
    parser->sinks[parser->sink_count++] =
        (struct sink_use){ node, if_written, parser->lexemes.items[parser->at - 1].line };
}

void parser_sink(struct parser *parser, node_id node)
{
    add_sink(parser, taint_join(&parser->graph, node, CONSTANT, EDGE_COMPUTE), CONSTANT);
}

void parser_sink_start(struct parser *parser, node_id function)
{
    add_sink(parser, taint_join(&parser->graph, function, CONSTANT, EDGE_COMPUTE),
             parser->in_main ? parser->other_functions : CONSTANT);
}

void parser_effect(struct parser *parser, node_id if_written)
{
    add_sink(parser, parser_control(parser), if_written);
}

void parser_store(struct parser *parser, node_id place)
{
    taint_edge(&parser->graph, parser_control(parser), place, EDGE_COPY);
    if (place)
        parser->graph.nodes[place].written = true;
    parser->effects.assignments++;
}
