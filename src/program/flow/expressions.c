/* Expressions. A tainted value may be computed with, but not used as an address or a divisor. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/parser.h"

static struct operand parse_unary(struct parser *parser);

static struct operand computed(struct parser *parser, struct operand from, enum edge_kind kind)
{
    return (struct operand){ taint_join(&parser->graph, from.node, CONSTANT, kind),
                             .real = from.real };
}

/* Either of two values. */
static struct operand either(struct parser *parser, struct operand first, struct operand second)
{
    const node_id node = taint_node(&parser->graph);
    taint_assign(&parser->graph, first.node, node);
    taint_assign(&parser->graph, second.node, node);
    return (struct operand){ .node = node };
}

/* A pointer or an index picks this place. In main() it may be tainted, and then so is the place. */
static struct operand chosen(struct parser *parser, struct operand place, node_id by)
{
    if (!parser->in_main) {
        parser_sink(parser, by);
        return place;
    }
    place.chosen_by = taint_join(&parser->graph, place.chosen_by, by, EDGE_COMPUTE);
    if (!place.node) /* as in a string literal */
        place.node = taint_node(&parser->graph);
    taint_edge(&parser->graph, place.chosen_by, place.node, EDGE_COPY);
    taint_edge(&parser->graph, place.chosen_by, parser->main_addresses, EDGE_COPY);
    return place;
}

static struct operand follow(struct parser *parser, struct operand pointer)
{
    const struct operand target = { taint_child(&parser->graph, pointer.node, CHILD_TARGET),
                                    .local = pointer.array && pointer.local,
                                    .pointer = pointer.node };
    return chosen(parser, target, pointer.node);
}

static void store(struct parser *parser, struct operand place)
{
    taint_edge(&parser->graph, place.pointer, parser->lent, EDGE_COPY);
    parser_store(parser, place.node);
}

static void modify(struct parser *parser, struct operand place)
{
    taint_edge(&parser->graph, place.node, place.node, EDGE_COMPUTE);
    store(parser, place);
}

static struct operand parse_generic(struct parser *parser)
{
    struct operand value = { 0 };
    parser_expect(parser, "(");
    parse_assignment(parser);
    while (parser_accept(parser, ",")) {
        while (parser_until(parser, ":"))
            parser_skip_group(parser);
        value = either(parser, value, parse_assignment(parser));
    }
    parser_expect(parser, ")");
    return value;
}

static struct operand parse_va_arg(struct parser *parser)
{
    parser_expect(parser, "(");
    while (parser_until(parser, ","))
        parser_skip_group(parser);
    parser_view(parser, parser->variadic, parse_type_name(parser));
    parser_expect(parser, ")");
    return (struct operand){ .node = parser->variadic };
}

/* *global becomes the variable's node, if it is one that other threads can name. */
static struct operand parse_word(struct parser *parser, node_id *global)
{
    const uint32_t position = parser->at;
    const struct lexeme *word = parser_next(parser);
    const struct c_symbol *symbol = parser_symbol(parser, word);
    if (symbol && symbol->kind != SYMBOL_FUNCTION) {
        *global = symbol->kind == SYMBOL_GLOBAL ? symbol->node : CONSTANT;
        return (struct operand){ symbol->node, symbol->type.real, symbol->type.dimensions > 0,
                                 .local = symbol->kind == SYMBOL_LOCAL,
                                 .narrow = symbol->type.narrow && !symbol->type.dimensions };
    }
    if (lexeme_is(word, "_Generic"))
        return parse_generic(parser);
    if (lexeme_is(word, "__builtin_va_arg"))
        return parse_va_arg(parser);
    if (lexeme_is(word, "__builtin_offsetof __builtin_types_compatible_p")) {
        parser->uses_offsetof |= lexeme_is(word, "__builtin_offsetof");
        parser_skip_group(parser);
        return (struct operand){ 0 };
    }
    if (parser_sees(parser, "(") && parser->request->is_bond &&
        parser->request->is_bond(parser->request->context, word->text, word->line))
        parser_effect(parser, CONSTANT);
    if (symbol && !parser_sees(parser, "(") && !parser_is_atom(parser, word))
        parser->graph.nodes[parser->other_functions].written = true;
    if (parser->request->is_reachable(parser->request->context, word->text))
        return (struct operand){ .node = parser_external(parser, word->name) };
    if (parser_accept(parser, "("))
        return parse_library_call(parser, position);
    return (struct operand){ .node = symbol ? parse_library_address(parser, position) : CONSTANT };
}

static struct operand parse_primary(struct parser *parser, node_id *global)
{
    const struct lexeme *first = parser_peek(parser, 0);
    if (first->kind == LEXEME_WORD)
        return parse_word(parser, global);
    if (first->kind == LEXEME_LITERAL) {
        while (parser_peek(parser, 0)->kind == LEXEME_LITERAL)
            parser_next(parser);
        return (struct operand){ .real = !strpbrk(first->text, "xX'\"") &&
                                         strpbrk(first->text, ".eE") };
    }
    parser_expect(parser, "(");
    const struct operand value =
        parser_sees(parser, "{") ? parse_block(parser) : parse_expression(parser);
    parser_expect(parser, ")");
    return value;
}

/* An access to shared memory is an effect, since it could race. The fields of a time are exempt:
 * to normalize a deadline is to branch on them. */
static struct operand parse_postfixes(struct parser *parser, struct operand value, node_id global,
                                      bool addressed)
{
    int loads = 0;
    bool indirect = false, time_field = false;
    while (parser_sees(parser, "[ ( . -> ++ --")) {
        const struct lexeme *sign = parser_next(parser);
        if (lexeme_is(sign, "[ ->")) {
            value = follow(parser, value);
            indirect |= !value.local;
            loads += !value.local;
        }
        if (lexeme_is(sign, "[")) {
            value = chosen(parser, value,
                           computed(parser, parse_expression(parser), EDGE_COMPUTE).node);
            parser_expect(parser, "]");
        } else if (lexeme_is(sign, "(")) {
            value = parse_call(parser, value.node);
        } else if (lexeme_is(sign, "++ --")) {
            modify(parser, value);
        } else {
            const struct lexeme *member = parser_next(parser);
            time_field = lexeme_is(member, "tv_sec tv_nsec tv_usec");
            value = (struct operand){ parser_member(parser, value.node, member->name),
                                      .local = value.local, .chosen_by = value.chosen_by };
            taint_edge(&parser->graph, value.chosen_by, value.node, EDGE_COPY);
            indirect |= global != CONSTANT; /* a write to a member does not mark the variable */
        }
    }
    if (addressed && loads <= 1) { /* at most the pointer itself is read */
        indirect = false;
        global = loads ? global : CONSTANT;
    }
    if ((indirect || global) && !time_field)
        parser_effect(parser, indirect ? CONSTANT : global);
    return value;
}

/* After the "(" of a cast or of a compound literal. */
static struct operand parse_cast(struct parser *parser)
{
    const struct c_type type = parse_type_name(parser);
    parser_expect(parser, ")");
    if (parser_sees(parser, "{")) {
        const struct operand literal = { taint_node(&parser->graph), .array = type.dimensions > 0,
                                         .local = true };
        parser_view(parser, literal.node, type);
        parse_initializer(parser, literal.node, type);
        return parse_postfixes(parser, literal, CONSTANT, false);
    }
    struct operand value = parse_unary(parser);
    if (type.narrow)
        value = computed(parser, value, EDGE_COMPUTE);
    parser_view(parser, value.node, type);
    return (struct operand){ value.node, .real = type.real };
}

static struct operand address_of(struct parser *parser, struct operand place)
{
    taint_edge(&parser->graph, place.pointer, parser->lent, EDGE_COPY);
    if (place.array || !place.node)
        return place;
    const node_id address = taint_node(&parser->graph);
    const node_id target = taint_child(&parser->graph, address, CHILD_TARGET);
    taint_assign(&parser->graph, place.node, target);
    taint_edge(&parser->graph, target, place.node, EDGE_COPY);
    taint_edge(&parser->graph, place.chosen_by, address, EDGE_COPY);
    parser->graph.nodes[place.node].written = true;
    return (struct operand){ .node = address };
}

static bool sees_function(const struct parser *parser)
{
    const struct c_symbol *symbol = parser_symbol(parser, parser_peek(parser, 0));
    return symbol && symbol->kind == SYMBOL_FUNCTION && *parser_peek(parser, 1)->text != '(';
}

static struct operand parse_prefixed(struct parser *parser)
{
    const struct lexeme *sign = parser_next(parser);
    const bool function = sees_function(parser);
    const bool error_number = parser_sees(parser, "__errno_location");
    parser->after_address_sign = *sign->text == '&' ? parser->at : 0;
    struct operand value = parse_unary(parser);
    if (lexeme_is(sign, "++ --")) {
        modify(parser, value);
    } else if (*sign->text == '&' && !function) {
        value = address_of(parser, value);
    } else if (*sign->text == '*' && !function) {
        /* (*f)() calls f itself. */
        if (parser_sees(parser, ")") && *parser_peek(parser, 1)->text == '(')
            taint_assign(&parser->graph, value.node, follow(parser, value).node);
        value = follow(parser, value);
        if (!value.local && !error_number)
            parser_effect(parser, CONSTANT);
    } else if (lexeme_is(sign, "! - + ~")) {
        value = computed(parser, value, *sign->text == '!' ? EDGE_EQUALITY : EDGE_COMPUTE);
    }
    return value;
}

static struct operand parse_unary(struct parser *parser)
{
    struct operand value = { 0 };
    if (!parser_descend(parser))
        return value;
    /* To read a place that is about to be written adds no race, whatever decides that read. */
    const node_id branch = parser->branch;
    if (lexemes_repeat(parser->assigned, parser_peek(parser, 0)))
        parser->branch = parser->assigning_branch;
    if (parser_accept(parser, "sizeof _Alignof __alignof__ __alignof")) {
        if (parser_sees(parser, "("))
            parser_skip_group(parser);
        else
            parse_unary(parser);
    } else if (parser_sees(parser, "++ -- & * ! - + ~ __extension__")) {
        value = parse_prefixed(parser);
    } else if (parser_sees(parser, "(") && parse_sees_type(parser, 1)) {
        parser_next(parser);
        value = parse_cast(parser);
    } else {
        node_id global = CONSTANT;
        const bool addressed = parser->at == parser->after_address_sign;
        value = parse_primary(parser, &global);
        value = parse_postfixes(parser, value, global, addressed);
    }
    parser->branch = branch;
    parser->depth--;
    return value;
}

/* What is computed from an address may still be one. */
static void keep_address(struct taint_graph *graph, struct operand from, struct operand result)
{
    if (!from.narrow)
        taint_share(graph, result.node, from.node);
}

static struct operand combine(struct parser *parser, const struct lexeme *sign, struct operand left,
                              struct operand right)
{
    struct taint_graph *graph = &parser->graph;
    const bool equality = lexeme_is(sign, "== !="), logical = lexeme_is(sign, "&& ||");
    const bool ordered = lexeme_is(sign, "< <= > >=");
    const struct operand result = {
        taint_join(graph, left.node, right.node,
                   equality || logical ? EDGE_EQUALITY : EDGE_COMPUTE),
        .real = (left.real || right.real) && !equality && !logical && !ordered,
        .ordered = ordered,
    };
    if (equality) {
        taint_edge(graph, left.node, parser->compared, EDGE_COPY);
        taint_edge(graph, right.node, parser->compared, EDGE_COPY);
    } else if (strchr("/%", *sign->text) && !result.real) {
        parser_sink(parser, right.node);
    } else if (strchr("+-&|^", *sign->text) && !logical) {
        keep_address(graph, left, result);
        keep_address(graph, right, result);
    } else if (lexeme_is(sign, "<< >> <<= >>=")) {
        keep_address(graph, left, result);
    }
    return result;
}

static void enter_branch(struct parser *parser, struct operand condition)
{
    parser->branch = taint_join(&parser->graph, parser->branch, condition.node, EDGE_EQUALITY);
}

/* Whether the whole of the next comparison is such as "< 0" or "== -1". */
static bool sees_failure_test(const struct parser *parser)
{
    const bool minus = parser_sees(parser, "== !=") && lexeme_is(parser_peek(parser, 1), "-");
    return (minus || parser_sees(parser, "< >=")) &&
           strcmp(parser_peek(parser, 1 + minus)->text, minus ? "1" : "0") == 0 &&
           lexeme_is(parser_peek(parser, 2 + minus), ") ; , ? && ||");
}

static struct operand parse_binary(struct parser *parser, size_t level)
{
    static const char *const levels[] = { "||",    "&&",        "|",     "^",   "&",
                                          "== !=", "< <= > >=", "<< >>", "+ -", "* / %" };
    if (level == ARRAY_LEN(levels))
        return parse_unary(parser);
    struct operand left = parse_binary(parser, level + 1);
    while (parser_sees(parser, levels[level])) {
        if (sees_failure_test(parser))
            left = computed(parser, left, EDGE_SIGN);
        const struct lexeme *sign = parser_next(parser);
        const node_id outer = parser->branch;
        if (lexeme_is(sign, "&& ||"))
            enter_branch(parser, left);
        left = combine(parser, sign, left, parse_binary(parser, level + 1));
        parser->branch = outer;
    }
    return left;
}

static struct operand parse_choice(struct parser *parser, struct operand condition)
{
    const node_id outer = parser->branch;
    enter_branch(parser, condition);
    const struct operand first = parser_sees(parser, ":") ? condition : parse_expression(parser);
    parser_expect(parser, ":");
    const struct operand value = either(parser, first, parse_assignment(parser));
    taint_edge(&parser->graph, condition.node, value.node, EDGE_EQUALITY);
    parser->branch = outer;
    return value;
}

static struct operand parse_new_value(struct parser *parser, struct lexeme_range place,
                                      const struct lexeme *sign)
{
    const struct lexeme_range outer = parser->assigned;
    const node_id outer_branch = parser->assigning_branch;
    parser->assigned = place.end == sign ? place : (struct lexeme_range){ 0 };
    parser->assigning_branch = parser->branch;
    const struct operand value = parse_assignment(parser);
    parser->assigned = outer;
    parser->assigning_branch = outer_branch;
    return value;
}

struct operand parse_assignment(struct parser *parser)
{
    if (!parser_descend(parser))
        return (struct operand){ 0 };
    const struct lexeme_range place = lexemes_place(parser_peek(parser, 0));
    struct operand left = parse_binary(parser, 0);
    if (parser_accept(parser, "?")) {
        left = parse_choice(parser, left);
    } else if (parser_sees(parser, "= += -= *= /= %= &= |= ^= <<= >>=")) {
        const struct lexeme *sign = parser_next(parser);
        struct operand right = parse_new_value(parser, place, sign);
        if (sign->text[1])
            right = combine(parser, sign, left, right);
        taint_assign(&parser->graph, right.node, left.node);
        store(parser, left);
    }
    parser->depth--;
    return left;
}

struct operand parse_expression(struct parser *parser)
{
    struct operand value = parse_assignment(parser);
    while (parser_accept(parser, ","))
        value = parse_assignment(parser);
    return value;
}
