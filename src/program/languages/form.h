/* A program in the common form, as a front end wrote it. README.md defines the text. */
#ifndef PROGRAM_LANGUAGES_FORM_H
#define PROGRAM_LANGUAGES_FORM_H

#include "base/error.h"
#include "base/table.h"

enum { ABSENT = -1 };

/* Name, operands, values popped, values pushed. An operand is a number (n), a label (l), a real
 * (r), a word (w), the rest of the line (t) or further words (k). `COUNTED` pops also as many
 * values as its last number says. */
#define COUNTED(more) (-1 - (more))
#define INSTRUCTIONS(X)                                                                            \
    X(NONE, "none", "", 0, 1)                                                                      \
    X(TRUE, "true", "", 0, 1)                                                                      \
    X(FALSE, "false", "", 0, 1)                                                                    \
    X(INT, "int", "n", 0, 1)                                                                       \
    X(REAL, "real", "r", 0, 1)                                                                     \
    X(TEXT, "text", "t", 0, 1)                                                                     \
    X(CLASS, "class", "n", 0, 1)                                                                   \
    X(OPAQUE, "opaque", "", 0, 1)                                                                  \
    X(RELEASE, "release", "n", 0, 1)                                                               \
    X(FUNCTION, "function", "nn", COUNTED(0), 1)                                                   \
    X(LOAD, "load", "n", 0, 1)                                                                     \
    X(STORE, "store", "n", 1, 0)                                                                   \
    X(UNSET, "unset", "n", 0, 1)                                                                   \
    X(GET_GLOBAL, "get_global", "n", 0, 1)                                                         \
    X(SET_GLOBAL, "set_global", "n", 1, 0)                                                         \
    X(GET, "get", "w", 1, 1)                                                                       \
    X(SET, "set", "w", 2, 0)                                                                       \
    X(CELL, "cell", "", 0, 1)                                                                      \
    X(GET_CELL, "get_cell", "w", 1, 1)                                                             \
    X(SET_CELL, "set_cell", "w", 2, 0)                                                             \
    X(NAME, "name", "w", 1, 1)                                                                     \
    X(NEW, "new", "n", 0, 1)                                                                       \
    X(CALL, "call", "nk", COUNTED(1), 1)                                                           \
    X(INVOKE, "invoke", "nw", COUNTED(1), 1)                                                       \
    X(NATIVE, "native", "nw", COUNTED(0), 1)                                                       \
    X(POP, "pop", "", 1, 0)                                                                        \
    X(PICK, "pick", "n", 0, 1)                                                                     \
    X(ROLL, "roll", "n", 0, 0)                                                                     \
    X(JUMP, "jump", "l", 0, 0)                                                                     \
    X(IF, "if", "l", 1, 0)                                                                         \
    X(UNLESS, "unless", "l", 1, 0)                                                                 \
    X(RETURN, "return", "", 1, 0)                                                                  \
    X(THROW, "throw", "", 1, 0)                                                                    \
    X(YIELD, "yield", "", 1, 0)

enum operation {
#define X(name, ...) DO_##name,
    INSTRUCTIONS(X)
#undef X
};

enum flag {
    FLAG_VOLATILE = 1 << 0,
    FLAG_FINAL = 1 << 1,
    FLAG_ZERO = 1 << 2,
    FLAG_FALSE = 1 << 3,
    FLAG_NONE = 1 << 4,
    FLAG_HIDDEN = 1 << 5,
    FLAG_LIBRARY = 1 << 6,
    FLAG_STATIC = 1 << 7,
    FLAG_GETTER = 1 << 8,
    FLAG_GENERATOR = 1 << 9,
    FLAG_OPTIONAL = 1 << 10,
    FLAG_KEYWORD = 1 << 11,
    FLAG_REST = 1 << 12,
};

enum hook { HOOK_SETUP, HOOK_HYDROGEN, HOOK_OXYGEN, HOOK_ERROR, HOOK_TRUTH, HOOK_OPERATOR, HOOKS };

/* A growing array. */
#define LIST_OF(type)                                                                              \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* A global, a field or a parameter. Every name is the number of a text. */
struct declaration {
    int name;
    unsigned flags;
};

struct instruction {
    enum operation operation;
    int line;
    int64_t number; /* its first; a label has become the index of an instruction */
    double real;
    int count; /* its last number */
    int name;
    int pops, pushes;
    LIST_OF(int) keywords;
    const struct native *native;
    uint64_t live; /* of the first 64 locals, those that may yet be read */
};

struct handler {
    size_t from, to, target;
};

struct function {
    int name;
    unsigned flags;
    size_t locals, slots; /* `slots` has room for the operand stack too */
    LIST_OF(struct declaration) parameters;
    LIST_OF(struct instruction) code;
    LIST_OF(struct handler) handlers;
    LIST_OF(size_t) labels; /* each is its index plus one */
};

/* All that a name means in a class. A field that is unset lets the global or the method show. */
struct class_member {
    int name;
    int field, global, function; /* or ABSENT; if all are, it is unmodelled */
    unsigned flags;              /* of the method */
};

struct form_class {
    int name;
    unsigned flags;
    LIST_OF(struct declaration) fields;
    LIST_OF(struct class_member) members;
    LIST_OF(int) supertypes;
};

struct form {
    struct table text_numbers;
    LIST_OF(char *) texts;
    LIST_OF(struct declaration) globals;
    LIST_OF(struct form_class) classes;
    LIST_OF(struct function) functions;
    int hooks[HOOKS];
};

/* NULL if the text is malformed, which is a fault of the front end. */
struct form *form_read(const char *text, struct error *error);
void form_free(struct form *form);

/* Equal texts have equal numbers. A running program adds the texts that it builds. */
int form_text(struct form *form, const char *text);

/* NULL if the class has none. */
const struct class_member *form_member(const struct form_class *type, int name);

bool form_is_subclass(const struct form *form, int type, int supertype);

/* Find the depth of the operand stack and the live locals. False if the code is malformed. */
bool function_analyse(struct function *function);

#endif
