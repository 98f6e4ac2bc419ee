/* Types, declarations, initializers and the definitions of functions. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/main_only.h"
#include "program/flow/parser.h"

#define QUALIFIERS                                                                                 \
    "const volatile restrict __const __volatile __volatile__ __restrict __restrict__ _Atomic "     \
    "_Nonnull _Nullable inline __inline __inline__ _Noreturn register auto _Thread_local __thread"
#define STORAGE "typedef static extern"
#define ANNOTATIONS "__attribute__ __attribute _Alignas asm __asm __asm__"
#define NARROW_TYPES "char short int signed unsigned __signed__ _Bool"
#define WIDE_TYPES "void long __int128 __int128_t __uint128_t __builtin_va_list __auto_type"
#define REAL_TYPES                                                                                 \
    "float double _Complex _Float16 _Float32 _Float64 _Float128 _Float32x _Float64x __float128"
#define TYPEOF "typeof __typeof __typeof__"

enum { MOST_VARIADIC = 127 }; /* as many arguments as C promises */

struct specifiers {
    struct c_type type;
    bool is_typedef, is_static, is_extern;
};

struct declarator {
    struct c_type type;
    const struct lexeme *name; /* NULL if it has none */
};

static struct specifiers parse_specifiers(struct parser *parser);
static struct declarator parse_declarator(struct parser *parser, struct c_type base);

static void skip_annotations(struct parser *parser)
{
    while (parser_accept(parser, ANNOTATIONS))
        parser_skip_group(parser);
}

bool parse_sees_type(const struct parser *parser, uint32_t ahead)
{
    static const char starts[] =
        QUALIFIERS " " STORAGE " " NARROW_TYPES " " WIDE_TYPES " " REAL_TYPES " " TYPEOF
                   " struct union enum __attribute__ _Alignas _Static_assert";
    const struct lexeme *word = parser_peek(parser, ahead);
    const struct c_symbol *symbol = parser_symbol(parser, word);
    if (symbol)
        return symbol->kind == SYMBOL_TYPE;
    return word->name && text_has_word(starts, word->text, strlen(word->text));
}

/* Skip a constant expression. */
static void skip_to(struct parser *parser, const char *enders)
{
    while (!parser->failed_at && !parser_sees(parser, enders))
        parser_skip_group(parser);
}

/* The members of an anonymous struct are the union's own. */
static void put_in_union(struct parser *parser, const struct c_member *member)
{
    if (member->key)
        parser->names[member->key].in_union = true;
    for (uint32_t at = member->key ? 0 : member->type.members; at; at = parser->members[at].next)
        put_in_union(parser, &parser->members[at]);
}

static uint32_t add_member(struct parser *parser, struct declarator member, bool in_union)
{
    const uint32_t number = (uint32_t)++parser->member_count;
    parser->members = memory_reserve(parser->members, &parser->member_capacity, number + 1U,
                                     sizeof *parser->members);
    parser->members[number] =
        (struct c_member){ .key = member.name ? (int32_t)member.name->name : 0,
                           .type = member.type };
    if (in_union)
        put_in_union(parser, &parser->members[number]);
    if (member.name) {
        struct c_name *name = &parser->names[member.name->name];
        *(member.type.narrow && !member.type.dimensions ? &name->narrow_member
                                                        : &name->wide_member) = true;
    }
    return number;
}

static uint32_t parse_members(struct parser *parser, bool in_union)
{
    const uint32_t body = parser->at;
    uint32_t first = 0, last = 0;
    while (parser_until(parser, "}")) {
        if (parser_accept(parser, "_Static_assert"))
            parser_skip_group(parser);
        if (parser_accept(parser, ";"))
            continue;
        const struct c_type base = parse_specifiers(parser).type;
        do {
            const uint32_t member = add_member(parser, parse_declarator(parser, base), in_union);
            *(last ? &parser->members[last].next : &first) = member;
            last = member;
            skip_to(parser, ", ; }");
        } while (parser_accept(parser, ","));
    }
    if (first)
        parser->members[first].position = body;
    return first;
}

static void parse_enumerators(struct parser *parser)
{
    while (parser_until(parser, "}")) {
        parser_declare(parser, (struct c_symbol){ .kind = SYMBOL_ENUMERATOR,
                                                  .name = parser_next(parser)->name });
        skip_to(parser, ", }");
        parser_accept(parser, ",");
    }
}

static struct c_type parse_tagged(struct parser *parser)
{
    const bool is_enum = parser_sees(parser, "enum"), is_union = parser_sees(parser, "union");
    parser_next(parser);
    skip_annotations(parser);
    const uint32_t tag = parser_peek(parser, 0)->name ? parser_next(parser)->name : 0;
    const bool defines = parser_accept(parser, "{");
    if (is_enum && defines)
        parse_enumerators(parser);
    if (is_enum)
        return (struct c_type){ .narrow = true };
    if (defines) {
        const uint32_t members = parse_members(parser, is_union);
        parser->names[tag].members = members;
    }
    const uint32_t members = parser->names[tag].members;
    return (struct c_type){ members, tag, .shape = { members, tag, BASE_RECORD, 0 } };
}

static struct specifiers parse_specifiers(struct parser *parser)
{
    struct specifiers found = { 0 };
    bool typed = false, narrow = false, wide = false;
    if (!parser_descend(parser))
        return found;
    for (;;) {
        skip_annotations(parser);
        const struct c_symbol *symbol = parser_symbol(parser, parser_peek(parser, 0));
        found.is_typedef |= parser_sees(parser, "typedef");
        found.is_static |= parser_sees(parser, "static");
        found.is_extern |= parser_sees(parser, "extern");
        if (parser_sees(parser, "void __auto_type " TYPEOF))
            found.type.shape.base = parser_sees(parser, TYPEOF) ? BASE_UNKNOWN : BASE_VOID;
        if (parser_sees(parser, "_Atomic") && *parser_peek(parser, 1)->text == '(') {
            parser->at += 2;
            found.type = parse_type_name(parser);
            parser_expect(parser, ")");
        } else if (parser_accept(parser, QUALIFIERS " " STORAGE " __extension__")) {
            continue;
        } else if (parser_accept(parser, TYPEOF)) {
            parser_skip_group(parser);
        } else if (parser_sees(parser, "struct union enum")) {
            found.type = parse_tagged(parser);
        } else if (parser_accept(parser, NARROW_TYPES)) {
            narrow = true;
        } else if (parser_accept(parser, WIDE_TYPES)) {
            wide = true;
        } else if (parser_accept(parser, REAL_TYPES)) {
            found.type.real = true;
        } else if (!typed && symbol && symbol->kind == SYMBOL_TYPE) {
            found.type = symbol->type;
            parser_next(parser);
        } else {
            break;
        }
        typed = true;
    }
    /* A typedef may name a struct before the struct is defined. */
    if (found.type.tag && !found.type.members)
        found.type.shape.members = found.type.members = parser->names[found.type.tag].members;
    found.type.narrow |= (narrow && !wide) || found.type.real || !typed;
    parser->depth--;
    return found;
}

/* Put these levels outside those that the shape has. */
static struct c_shape wrapped(struct c_shape shape, uint64_t levels)
{
    for (uint64_t rest = levels; rest; rest >>= LEVEL_BITS)
        shape.levels <<= LEVEL_BITS;
    shape.levels |= levels;
    return shape;
}

static void parse_suffixes(struct parser *parser, struct c_type *type)
{
    while (parser_sees(parser, "( [")) {
        type->shape = wrapped(type->shape, parser_sees(parser, "(") ? LEVEL_FUNCTION : LEVEL_ARRAY);
        if (parser_sees(parser, "("))
            type->parameters = parser->at;
        else
            type->dimensions++;
        if (!parser->function || !parser_sees(parser, "[")) {
            parser_skip_group(parser);
            continue;
        }
        parser_next(parser);
        while (parser_accept(parser, QUALIFIERS " static"))
            continue;
        if (!parser_sees(parser, "]"))
            parser_sink(parser, parse_expression(parser).node);
        parser_expect(parser, "]");
    }
}

static struct declarator parse_declarator(struct parser *parser, struct c_type base)
{
    struct declarator found = { .type = base }, inner = { 0 };
    if (!parser_descend(parser))
        return found;
    for (skip_annotations(parser); parser_sees(parser, "* " QUALIFIERS); skip_annotations(parser))
        if (*parser_next(parser)->text == '*')
            found.type = (struct c_type){ .shape = wrapped(found.type.shape, LEVEL_POINTER),
                                          .pointer = true,
                                          .narrow_target = found.type.narrow };
    if (parser_peek(parser, 0)->name) {
        found.name = parser_next(parser);
    } else if (parser_sees(parser, "(") && *parser_peek(parser, 1)->text != ')' &&
               !parse_sees_type(parser, 1)) {
        parser_next(parser);
        inner = parse_declarator(parser, (struct c_type){ 0 });
        found.name = inner.name;
        parser_expect(parser, ")");
    }
    parse_suffixes(parser, &found.type);
    skip_annotations(parser);
    parser->depth--;
    inner.type.shape = wrapped(found.type.shape, inner.type.shape.levels);
    return inner.type.pointer || inner.type.dimensions || inner.type.parameters ? inner : found;
}

struct c_type parse_type_name(struct parser *parser)
{
    return parse_declarator(parser, parse_specifiers(parser).type).type;
}

/* A position within a braced initializer. */
struct initializer_target {
    node_id node;
    struct c_type type;
};

static struct initializer_target element_of(struct parser *parser, struct initializer_target array)
{
    array.type.dimensions -= array.type.dimensions > 0;
    array.node = taint_child(&parser->graph, array.node, CHILD_TARGET);
    return array;
}

/* A member with no name is part of its parent. */
static struct initializer_target member_of(struct parser *parser, node_id parent, uint32_t member)
{
    const struct c_member found = parser->members[member];
    return (struct initializer_target){
        found.key ? parser_member(parser, parent, (uint32_t)found.key) : parent, found.type
    };
}

/* Reads ".a[2].b =". *member becomes the first member that it names, if that is known. */
static struct initializer_target
parse_designators(struct parser *parser, struct initializer_target target, uint32_t *member)
{
    for (bool first = true; parser_sees(parser, ". ["); first = false) {
        if (!parser_accept(parser, ".")) {
            parser_skip_group(parser);
            target = element_of(parser, target);
            continue;
        }
        const uint32_t name = parser_next(parser)->name;
        uint32_t at = target.type.members;
        while (at && parser->members[at].key != (int32_t)name)
            at = parser->members[at].next;
        target =
            (struct initializer_target){ parser_member(parser, target.node, name),
                                         at ? parser->members[at].type : (struct c_type){ 0 } };
        *member = first ? at : 0;
    }
    parser_accept(parser, "=");
    return target;
}

void parse_initializer(struct parser *parser, node_id object, struct c_type type)
{
    if (!parser_accept(parser, "{")) {
        taint_assign(&parser->graph, parse_assignment(parser).node, object);
        return;
    }
    if (!parser_descend(parser))
        return;
    const struct initializer_target whole = { object, type };
    for (uint32_t member = type.members; parser_until(parser, "}"); parser_accept(parser, ",")) {
        struct initializer_target target = { .node = object }; /* if the member is not known */
        if (parser_sees(parser, ". ["))
            target = parse_designators(parser, whole, &member);
        else if (type.dimensions)
            target = element_of(parser, whole);
        else if (member)
            target = member_of(parser, object, member);
        /* Inner braces may be left out, and then it is not known where the next item goes. */
        const bool elided =
            (target.type.members || target.type.dimensions) && !parser_sees(parser, "{");
        parse_initializer(parser, target.node, target.type);
        member = member && !elided ? parser->members[member].next : 0;
    }
    parser->depth--;
}

static node_id declare(struct parser *parser, struct declarator declared, enum symbol_kind kind,
                       node_id node)
{
    const struct c_type type = declared.type;
    if (node && !type.parameters) {
        const node_id scalar = type.dimensions || type.pointer
                                   ? taint_child(&parser->graph, node, CHILD_TARGET)
                                   : node;
        parser->graph.nodes[scalar].narrow |= type.narrow || type.narrow_target;
    }
    /* The temporaries of <stdatomic.h> have the type of the object. */
    if (type.shape.base != BASE_UNKNOWN || !declared.name ||
        !text_starts_with(declared.name->text, "__"))
        parser_view(parser, node, type);
    if (declared.name)
        parser_declare(parser, (struct c_symbol){ kind, type, node, .name = declared.name->name });
    return node;
}

static struct c_type as_parameter(struct c_type type)
{
    if (!type.dimensions && !type.parameters)
        return type;
    const bool decays = shape_outermost(type.shape) == LEVEL_ARRAY;
    return (struct c_type){ .shape = decays ? wrapped(shape_within(type.shape), LEVEL_POINTER)
                                            : type.shape,
                            .pointer = true };
}

static void add_local(struct parser *parser, struct c_local local)
{
    parser->locals = memory_reserve(parser->locals, &parser->local_capacity,
                                    parser->local_count + 1, sizeof *parser->locals);
    parser->locals[parser->local_count++] = local;
}

static void parse_parameters(struct parser *parser)
{
    parser_expect(parser, "(");
    for (int32_t n = 0; parser_until(parser, ")"); n++) {
        if (parser_accept(parser, "...")) {
            for (int32_t rest = n; rest < n + MOST_VARIADIC; rest++)
                taint_assign(&parser->graph,
                             taint_child(&parser->graph, parser->function, CHILD_PARAMETER - rest),
                             parser->variadic);
            continue;
        }
        const uint32_t start = parser->at;
        struct c_type base = parse_specifiers(parser).type;
        base.narrow &= parser->at > start; /* an old-style parameter's type comes later */
        struct declarator parameter = parse_declarator(parser, base);
        parameter.type = as_parameter(parameter.type);
        const node_id node = declare(parser, parameter, SYMBOL_LOCAL, taint_node(&parser->graph));
        taint_assign(&parser->graph,
                     taint_child(&parser->graph, parser->function, CHILD_PARAMETER - n), node);
        if (parameter.name)
            add_local(parser,
                      (struct c_local){ .name = (uint32_t)(parameter.name - parser->lexemes.items),
                                        .type = parameter.type,
                                        .initialized = true,
                                        .parameter = true });
        if (!parser_sees(parser, ")"))
            parser_expect(parser, ",");
    }
}

/* In an old-style definition the parameters' types come between their names and the body. */
static void parse_old_parameters(struct parser *parser)
{
    while (!parser->failed_at && !parser_sees(parser, "{")) {
        const struct c_type base = parse_specifiers(parser).type;
        do {
            struct declarator parameter = parse_declarator(parser, base);
            const struct c_symbol *named =
                parameter.name ? parser_symbol(parser, parameter.name) : NULL;
            parameter.type = as_parameter(parameter.type);
            if (named) {
                const node_id untyped = named->node;
                taint_assign(&parser->graph, untyped,
                             declare(parser, parameter, SYMBOL_LOCAL, taint_node(&parser->graph)));
            }
        } while (parser_accept(parser, ","));
        parser_expect(parser, ";");
    }
}

static void parse_function(struct parser *parser, struct declarator function)
{
    const struct flow_request *request = parser->request;
    if (parser->function) /* a nested function */
        parser_fail(parser);
    if (!request->is_reachable(request->context, function.name->text) ||
        (request->skips_system && !function.name->line && *function.name->text == '_')) {
        skip_to(parser, "{");
        parser_skip_group(parser);
        return;
    }
    const size_t scope = parser->symbol_count;
    const uint32_t body = parser->at;
    parser->function = parser_external(parser, function.name->name);
    parser->in_main = !request->skips_system && function.name->line &&
                      request->is_reachable(request->context, "main") &&
                      main_only_includes(&parser->lexemes, function.name->text);
    parser->branch = taint_child(&parser->graph, parser->function, CHILD_CONTROL);
    const node_id result = taint_child(&parser->graph, parser->function, CHILD_RESULT);
    parser->graph.nodes[result].narrow = function.type.narrow;
    parser_view(parser, parser->function, function.type);
    parser->at = function.type.parameters;
    const size_t first_parameter = parser->local_count;
    parse_parameters(parser);
    const size_t first_local = parser->local_count;
    parser->at = body;
    parse_old_parameters(parser);
    const uint32_t brace = parser->at;
    parse_block(parser);
    for (size_t i = first_parameter; i < first_local; i++) {
        parser->locals[i].end = brace + 1;
        parser->locals[i].last = parser->at - 1;
    }
    parser_leave_scope(parser, scope);
    parser->function = parser->branch = parser->returned = CONSTANT;
    parser->after_label = parser->in_main = false;
}

static void note_local(struct parser *parser, struct c_local local)
{
    local.end = parser->at;
    local.nested = parser->depth > 1;
    local.repeats = parser->continues || parser->after_label;
    add_local(parser, local);
}

void parse_declaration(struct parser *parser)
{
    if (parser_accept(parser, "_Static_assert"))
        parser_skip_group(parser);
    struct c_local local = { .specifiers = parser->at };
    const struct specifiers specifiers = parse_specifiers(parser);
    const bool external = !parser->function || specifiers.is_extern;
    do {
        local.declarator = parser->at;
        const struct declarator declared = parse_declarator(parser, specifiers.type);
        if (!declared.name)
            break;
        if (specifiers.is_typedef) {
            declare(parser, declared, SYMBOL_TYPE, CONSTANT);
        } else if (declared.type.parameters) {
            declare(parser, declared, SYMBOL_FUNCTION, CONSTANT);
            if (parser_sees(parser, "{") || parse_sees_type(parser, 0)) {
                parse_function(parser, declared);
                return;
            }
        } else {
            const node_id node = declare(
                parser, declared, external || specifiers.is_static ? SYMBOL_GLOBAL : SYMBOL_LOCAL,
                external ? parser_external(parser, declared.name->name)
                         : taint_node(&parser->graph));
            local.name = (uint32_t)(declared.name - parser->lexemes.items);
            local.type = declared.type;
            if ((local.initialized = parser_accept(parser, "=")))
                parse_initializer(parser, node, declared.type);
            if (!external && !specifiers.is_static)
                note_local(parser, local);
        }
    } while (parser_accept(parser, ","));
    parser_expect(parser, ";");
}
