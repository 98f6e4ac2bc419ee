/* One pass over C that the compiler has accepted, which builds the taint graph as it goes. It knows
 * just enough of types to tell a declaration from an expression and to follow an initializer. */
#ifndef PROGRAM_FLOW_PARSER_H
#define PROGRAM_FLOW_PARSER_H

#include "program/flow/flow.h"
#include "program/flow/lexer.h"
#include "program/flow/taint.h"

enum c_level { LEVEL_NONE, LEVEL_POINTER, LEVEL_ARRAY, LEVEL_FUNCTION };
enum c_base { BASE_NUMBER, BASE_VOID, BASE_RECORD, BASE_UNKNOWN };
enum { LEVEL_BITS = 2, MOST_LEVELS = 64 / LEVEL_BITS };

/* A type down to what its pointers, arrays and functions finally give. */
struct c_shape {
    uint32_t members, tag; /* of a BASE_RECORD; no members if it was not yet defined */
    enum c_base base;
    uint64_t levels; /* a stack, with the outermost in the low bits */
};

static inline enum c_level shape_outermost(struct c_shape shape)
{
    return (enum c_level)(shape.levels % (1 << LEVEL_BITS));
}

static inline struct c_shape shape_within(struct c_shape shape)
{
    shape.levels >>= LEVEL_BITS;
    return shape;
}

/* The source treats the node as having this type. */
struct c_view {
    node_id node;
    struct c_shape shape;
};

struct c_type {
    uint32_t members; /* the first, if it is a struct or a union or an array of them */
    uint32_t tag;
    int dimensions;
    bool narrow; /* too small for a thread's id */
    bool real;   /* floating, so that dividing by it cannot fault */
    bool pointer, narrow_target;
    uint32_t parameters; /* of a function: the position of its "(" */
    struct c_shape shape;
};

struct c_member {
    int32_t key; /* 0 if it has no name */
    struct c_type type;
    uint32_t next;
    uint32_t position; /* of the first in a struct: where the body begins; else 0 */
};

enum symbol_kind { SYMBOL_TYPE, SYMBOL_LOCAL, SYMBOL_GLOBAL, SYMBOL_FUNCTION, SYMBOL_ENUMERATOR };

struct c_symbol {
    enum symbol_kind kind;
    struct c_type type;
    node_id node;
    uint32_t name, shadowed;
};

/* What is known of a word. */
struct c_name {
    uint32_t symbol;  /* innermost, or 0 */
    uint32_t members; /* of the struct with this tag */
    node_id external; /* the variable or function of this name with file scope */
    bool in_union, narrow_member, wide_member;
};

/* A place where a tainted value is refused. */
struct sink_use {
    node_id node;
    node_id if_written; /* unless CONSTANT, it counts only if this variable is ever written */
    int line;
};

/* The declaration of an automatic variable, by the positions of its lexemes. */
struct c_local {
    uint32_t specifiers, declarator, name, end; /* `end` is the "," or ";" after it */
    struct c_type type;
    bool initialized;
    bool parameter; /* then `end` follows its function's first "{", and `last` is the last "}" */
    uint32_t last;
    bool nested;  /* its block ends before its function does */
    bool repeats; /* one call of its function may reach it twice */
};

struct c_if {
    uint32_t keyword; /* its position */
    node_id condition;
};

/* Counts of what has been parsed, from which a loop learns what it holds. */
struct effects {
    unsigned assignments, draws, starts; /* the last: of atoms */
    unsigned other_calls;                /* of a clock or of the file's functions */
};

struct parser {
    const struct flow_request *request;
    struct lexemes lexemes;
    uint32_t at;
    uint32_t failed_at;          /* where it met what it cannot parse, or 0 */
    uint32_t after_address_sign; /* the position after the last unary & */
    int depth;

    struct c_name *names;
    struct c_symbol *symbols;
    struct c_member *members;
    struct sink_use *sinks;
    size_t symbol_count, symbol_capacity, member_count, member_capacity, sink_count, sink_capacity;
    struct c_local *locals;
    size_t local_count, local_capacity;
    struct c_view *views;
    size_t view_count, view_capacity;
    struct c_if *ifs; /* in the order in which their conditions end */
    size_t if_count, if_capacity;
    bool uses_offsetof;
    bool in_main;     /* this function is one of main_only.h's */
    bool after_label; /* in this function, one that a goto may name */

    struct taint_graph graph;
    node_id function; /* being parsed, or CONSTANT */
    node_id branch;   /* what decides the branches and loops around this point */
    node_id returned; /* what decides whether the function has returned before it */
    node_id breaks, continues;
    struct lexeme_range assigned; /* the place whose new value is being parsed, if it is simple */
    node_id assigning_branch;     /* `branch` as it was at that "=" */
    node_id variadic, thread_results, compared; /* each merges all of its kind */
    node_id lent;            /* merges the pointers through which more than a read may be made */
    node_id freed;           /* merges the pointers that are freed, except by main() */
    node_id sizes;           /* merges what decides how much memory a library call touches */
    node_id main_addresses;  /* merges the pointers and indexes that only main() follows */
    node_id other_functions; /* counts as written if any but an atom's has its address taken */
    struct effects effects;
};

struct operand {
    node_id node;
    bool real, array;
    bool local;        /* a place that no other thread can name, or an array of them */
    bool narrow;       /* a variable that is too small for an address */
    bool ordered;      /* the result of <, <=, > or >= */
    node_id pointer;   /* what was followed to this place */
    node_id chosen_by; /* in main(): the pointers and indexes that led to this place */
};

/* Parse the whole of the request's text. */
struct parser parser_read(const struct flow_request *request);
void parser_free(struct parser *parser);

/* parser.c. `texts` has spaces between its words. After a failure every lexeme is LEXEME_END. */
const struct lexeme *parser_peek(const struct parser *parser, uint32_t ahead);
const struct lexeme *parser_next(struct parser *parser);
bool parser_sees(const struct parser *parser, const char *texts);
bool parser_accept(struct parser *parser, const char *texts);
void parser_expect(struct parser *parser, const char *text);
bool parser_until(struct parser *parser, const char *closer); /* false once it has taken that */
void parser_skip_group(struct parser *parser);
void parser_fail(struct parser *parser);
bool parser_descend(struct parser *parser); /* false if too deep; else the caller lowers `depth` */

const struct c_symbol *parser_symbol(const struct parser *parser, const struct lexeme *word);
void parser_declare(struct parser *parser, struct c_symbol symbol);
void parser_leave_scope(struct parser *parser, size_t symbol_count);
bool parser_is_atom(const struct parser *parser, const struct lexeme *word); /* its function */
node_id parser_external(struct parser *parser, uint32_t name);
node_id parser_member(struct parser *parser, node_id parent, uint32_t name);
int32_t parser_key(const struct parser *parser, uint32_t name); /* of that member */
void parser_view(struct parser *parser, node_id node, struct c_type type);

/* What decides whether this point is reached. */
node_id parser_control(struct parser *parser);

/* The value must not be tainted. */
void parser_sink(struct parser *parser, node_id node);

/* The same for a thread's function, unless it can only be an atom's that main() starts. */
void parser_sink_start(struct parser *parser, node_id function);

/* Others can see what happens here, so no tainted value may decide whether it does. */
void parser_effect(struct parser *parser, node_id if_written);

/* A write to `place`, here. */
void parser_store(struct parser *parser, node_id place);

/* declarations.c */
bool parse_sees_type(const struct parser *parser, uint32_t ahead);
struct c_type parse_type_name(struct parser *parser);
void parse_initializer(struct parser *parser, node_id object, struct c_type type);
void parse_declaration(struct parser *parser);

/* statements.c. A block's value is that of its last statement. */
struct operand parse_block(struct parser *parser);

/* expressions.c */
struct operand parse_expression(struct parser *parser);
struct operand parse_assignment(struct parser *parser);

/* calls.c. Each is entered after the "(". `name` is the position of a library function's name. */
struct operand parse_call(struct parser *parser, node_id function);
struct operand parse_library_call(struct parser *parser, uint32_t name);

/* A library function whose address is taken. */
node_id parse_library_address(struct parser *parser, uint32_t name);

#endif
