/* One pass over C that the compiler has accepted, which builds the taint graph as it goes. It knows
 * just enough of types to tell a declaration from an expression and to follow an initializer. */
#ifndef PROGRAM_FLOW_PARSER_H
#define PROGRAM_FLOW_PARSER_H

#include "program/flow/flow.h"
#include "program/flow/lexer.h"
#include "program/flow/taint.h"

struct c_type {
    uint32_t members; /* the first, if it is a struct or a union or an array of them */
    uint32_t tag;
    int dimensions;
    bool narrow; /* too small for a thread's id */
    bool small;  /* it may be shorter than 4 bytes */
    bool real;   /* floating, so that dividing by it cannot fault */
    bool pointer, narrow_target;
    uint32_t parameters; /* of a function: the position of its "(" */
};

struct c_member {
    int32_t key; /* 0 if it has no name */
    struct c_type type;
    uint32_t next;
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
    bool nested;  /* its block ends before its function does */
    bool repeats; /* one call of its function may reach it twice */
};

/* The definition of a function, likewise. */
struct c_function {
    uint32_t name, end; /* `end` is its last "}" */
    struct c_type result;
};

/* Counts of what has been parsed, from which a loop learns what it holds. */
struct effects {
    unsigned assignments, draws, other_calls; /* the last: of a clock or of the file's functions */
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
    struct c_function *functions;
    size_t function_count, function_capacity;
    bool after_label; /* in this function, one that a goto may name */

    struct taint_graph graph;
    node_id function; /* being parsed, or CONSTANT */
    node_id branch;   /* what decides the branches and loops around this point */
    node_id returned; /* what decides whether the function has returned before it */
    node_id breaks, continues;
    node_id variadic, thread_results, compared; /* each merges all of its kind */
    struct effects effects;
};

struct operand {
    node_id node;
    bool real, array;
    bool local;   /* a place that no other thread can name, or an array of them */
    bool ordered; /* the result of <, <=, > or >= */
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
node_id parser_external(struct parser *parser, uint32_t name);
node_id parser_member(struct parser *parser, node_id parent, uint32_t name);

/* What decides whether this point is reached. */
node_id parser_control(struct parser *parser);

/* The value must not be tainted. */
void parser_sink(struct parser *parser, node_id node);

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
