/* The named pieces of a running solution, so that events can say "gate[H]" and not an address. */
#ifndef PROGRAM_API_PARTS_H
#define PROGRAM_API_PARTS_H

#include "program/api/origins.h"
#include "program/api/program.h"

struct part {
    const void *address;
    enum part_role role;
    int element;
    int initial;   /* a semaphore's count, a lock's 1, a barrier's size */
    int shown;     /* a counter's value as last reported */
    bool spinlock; /* a lock that is one int, 1 while it is free */
    bool rwlock;   /* a reader-writer lock, whose calls alone say who holds it */
    char name[40];
};

struct parts {
    int count;
    struct part items[MAX_PARTS];
    const struct program *program;
    const struct water *water;
    const struct molecule *molecule;
    struct origins origins;       /* kept by the machine; empty for other hosts */
    struct variable_name spelled; /* the latest name that the program was asked for */
};

static inline bool op_uses_primitive(enum op op)
{
    return op >= OP_SEM_WAIT && op <= OP_BARRIER_WAIT;
}

static inline bool op_uses_memory(enum op op)
{
    return op == OP_READ || op == OP_WRITE || op == OP_ATOMIC;
}

void parts_list(struct parts *parts, const struct program *program, const struct water *water,
                const struct molecule *molecule);

/* NO_PART if the address is not one. */
int parts_find(const struct parts *parts, const void *address);

/* Note what the object at this address, if it is a part, was set up with. */
void parts_prepare(struct parts *parts, enum object_kind kind, const void *address, int value);

/* Add the variables of a user's file, once it is set up. `inspect` gives the `initial` of each
 * semaphore, lock and barrier, as only the host knows how they are kept. */
void parts_add_variables(struct parts *parts,
                         int (*inspect)(void *context, const struct part *part), void *context);

/* What a user's file calls the memory that `thread` is using. Valid until the next name or event is
 * asked for; such a file runs in a child process, whose parent keeps a copy of each text. */
const char *parts_name(struct parts *parts, const void *address, struct actor thread);

/* Emit EVENT_PART and EVENT_VALUE for each. */
void parts_declare(struct parts *parts, struct sink sink);

/* Emit EVENT_VALUE for the object at this address, if it is a part. */
void parts_show(const struct parts *parts, const void *address, int value, struct actor thread,
                struct sink sink);

/* Emit EVENT_VALUE for each counter that `thread` has changed. Reads the solution's memory. */
void parts_report(struct parts *parts, struct actor thread, struct sink sink);

/* An event about this call, with its part and name filled in. */
struct event parts_event(struct parts *parts, enum event_kind kind, struct actor thread,
                         const struct call *call);

/* The warning for a thread that unlocks a mutex that it does not hold. */
struct event parts_foreign_unlock(struct actor thread, int line);

/* The same for a condition wait with another mutex than its other waiters gave up. */
struct event parts_second_mutex(struct actor thread, int line);

#endif
