/* Which names in a C++ file belong to the solution's class, or can be reached from it. */
#ifndef PROGRAM_LOADER_CPP_CLASS_H
#define PROGRAM_LOADER_CPP_CLASS_H

#include "program/loader/cpp_names.h"

/* Each is a list of words, with spaces between them. */
enum list {
    TYPES,   /* the class and its aliases */
    OBJECTS, /* variables that hold it or point to it */
    MEMBERS, /* its own and its bases' */
    FIELDS,  /* of other classes */
    READERS, /* methods that change nothing */
    GLOBALS, /* variables that it can reach */
    LISTS
};

struct marks {
    bool is_own, is_used; /* it is part of the class; the class can reach it */
};

struct cpp_class {
    struct cpp_names names;
    const char *const *roots;
    char *lists[LISTS];
    size_t list_size;
    struct marks *marks; /* by item */
    bool has_free_set_up;
};

/* The arguments are as for cpp_driver_is_plain(), and must outlive the result. */
struct cpp_class cpp_class_read(const char *code, const char *type, const char *const *roots);
void cpp_class_free(const struct cpp_class *class);

/* The name that is declared with the type at this word, or 0. */
int cpp_class_variable(const struct cpp_class *class, int type);

static inline bool at_is(const struct cpp_class *class, int at, const char *choices)
{
    return word_is(&class->names, at, choices);
}

static inline bool is_in(const struct cpp_class *class, int at, enum list list)
{
    return at_is(class, at, class->lists[list]);
}

static inline bool spans(const struct cpp_class *class, int start, int end, const char *choices)
{
    while (start < end && !at_is(class, start, choices))
        start++;
    return start < end;
}

#endif
