/* The interpreter's values, and the memory that holds them.
 *
 * In a search, a thread's objects and call frames are in its arena, so snapshots carry them and
 * hash them exactly. Garbage is erased before each step, and so never tells two states apart.
 * An object is private until it is stored where another thread can reach it; only then are
 * accesses to it steps. A shared object never refers to a private one. */
#ifndef PROGRAM_LANGUAGES_OBJECTS_H
#define PROGRAM_LANGUAGES_OBJECTS_H

#include "program/api/host.h"
#include "program/languages/form.h"

enum value_kind {
    VALUE_UNSET,
    VALUE_NONE,
    VALUE_BOOL,
    VALUE_INT,
    VALUE_REAL,
    VALUE_OPAQUE,
    VALUE_TEXT,     /* these have an `index` */
    VALUE_CLASS,    /**/
    VALUE_RELEASE,  /**/
    VALUE_FUNCTION, /* and an `object`: a vector of what it captured, or NULL */
    VALUE_METHOD,   /* and an `object`: the receiver */
    VALUE_OBJECT,
};

/* No padding, so equal values have equal bytes. */
struct value {
    union {
        int64_t integer;
        double real;
        struct object *object;
    };
    enum value_kind kind;
    int index;
};

enum object_shape {
    SHAPE_FREE,
    SHAPE_INSTANCE,
    SHAPE_VECTOR,
    SHAPE_FRAME,
    SHAPE_THREAD, /* its one value is the function; after that come a start_routine and an id */
    SHAPE_SEMAPHORE,
    SHAPE_MUTEX,
    SHAPE_CONDITION,
    SHAPE_BARRIER,
};

enum {
    IS_SHARED = 1,
    IS_ROOT = 2, /* a frame in progress, or a thread that is yet to start */
    IS_MARKED = 4,
    IS_SPILLED = 8, /* a vector whose items are in a larger one, its first value */
    IS_LATE = 16,   /* a final field was set while other threads could look */
    IS_COUNTED = 32,
};

struct object {
    uint32_t count; /* of its values; for a vector, of its items */
    uint32_t units; /* its whole size, in values */
    uint8_t shape, flags;
    uint16_t type; /* an instance's class, or a frame's function */
    int label;     /* the name of its variable; for an exception, the line that threw it */
    struct value values[];
};

_Static_assert(sizeof(struct object) == sizeof(struct value), "a header is one unit");

/* The program's `struct water`. */
struct world {
    uint32_t shared_objects; /* that were shared after set-up's start, and are not yet erased */
    bool together;           /* set-up has started a thread, or returned */
    bool late;               /* as IS_LATE, for the globals */
    struct value root;       /* what set-up returned */
    struct value globals[];
};

/* The one program in this process. A `struct program` has no context that could carry it. */
extern struct interpreted {
    struct form *form;
    struct world *world;
    int elements[2]; /* of hydrogen and oxygen */
    int constructor; /* the name `__init__` */
    bool defines_races;
    uint64_t writes_digest; /* outside a search: a sum that changes as shared objects do */
} interpreted;

static inline struct value value_of(enum value_kind kind, int64_t integer)
{
    return (struct value){ .integer = integer, .kind = kind };
}

static inline struct value value_indexed(enum value_kind kind, int index)
{
    return (struct value){ .kind = kind, .index = index };
}

static inline struct value value_of_object(struct object *object)
{
    return (struct value){ .object = object, .kind = VALUE_OBJECT };
}

static inline struct value value_of_text(const char *text)
{
    return value_indexed(VALUE_TEXT, form_text(interpreted.form, text));
}

static inline const char *text_numbered(int number)
{
    return interpreted.form->texts.items[number];
}

static inline bool value_has_shape(struct value value, enum object_shape shape)
{
    return value.kind == VALUE_OBJECT && value.object->shape == shape;
}

static inline const struct form_class *class_of(const struct object *instance)
{
    return &interpreted.form->classes.items[instance->type];
}

/* What a field or global with these flags starts as. */
struct value value_initial(unsigned flags);

/* Zeroed, with `count` values and room for `spare` more. */
struct object *object_new(enum object_shape shape, size_t count, size_t spare);
struct object *instance_new(int type);

/* Only for a frame, to which nothing refers. */
void object_free(struct object *object);

/* Every write to a value of an object, or with a NULL `owner` to a global, goes through here. */
void object_store(const struct object *owner, struct value *place, struct value value);
void value_share(struct value value);

struct object *vector_new(const struct value *items, size_t count);
struct value *vector_items(struct object *vector);
void vector_insert(struct object *vector, size_t index, struct value value);
struct value vector_remove(struct object *vector, size_t index);

/* Erase what no root leads to. Every value in use must be in an object or a global. */
void objects_collect(void);

/* A hash of the private objects that this one leads to, whatever their addresses. */
uint64_t objects_digest(struct object *start);

#endif
