/* The operations of the `native` instruction, on which each language's library is built. */
#ifndef PROGRAM_LANGUAGES_NATIVES_H
#define PROGRAM_LANGUAGES_NATIVES_H

#include "program/languages/interpreter.h"

enum { ANY_COUNT = -1 };

struct native {
    const char *name; /* NULL ends a table */
    int count;        /* of its arguments */
    /* It calls finish(), asks for a step, calls a function or throws. */
    void (*run)(struct interpreter *self, const struct value *arguments, int variant);
    int variant;
};

extern const struct native arithmetic_natives[], concurrency_natives[];

/* NULL if there is none that takes so many. */
const struct native *native_find(const char *name, int count);

/* These refuse a value that is opaque, or of another kind. */
bool value_is_true(const struct interpreter *self, struct value value);
int64_t value_integer(const struct interpreter *self, struct value value);
struct object *value_object(const struct interpreter *self, struct value value,
                            enum object_shape shape);

#endif
