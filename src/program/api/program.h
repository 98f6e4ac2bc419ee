/* A solution as a host runs it: a built-in strategy, or a user's file behind an adapter. */
#ifndef PROGRAM_API_PROGRAM_H
#define PROGRAM_API_PROGRAM_H

#include "program/api/host.h"

/* A member of `struct water` that the screen shows. */
struct member {
    const char *name; /* NULL ends a list */
    enum part_role role;
    size_t offset;
    size_t stride; /* not 0 if there is one for each element */
};

struct origins;
struct parts;

struct variable_name {
    char text[64];
};

struct name_query {
    const void *address;
    struct actor thread; /* that is using it, and has not returned */
    struct origins *origins;
    const struct molecule *molecule;
};

/* The atoms that a whole program's main() starts. */
struct own_atoms {
    int molecules; /* that they are enough for */
    bool known;
    bool exact;        /* it starts no others, and none is spare */
    char mistake[128]; /* of main() itself, as a clause; may be empty */
};

struct program {
    size_t size;                       /* of its `struct water`, which starts zeroed */
    void (*init)(struct water *water); /* may be NULL */
    void (*join)(struct water *water, struct atom *me);
    const struct member *members;
    void (*close)(struct water *water); /* NULL unless it turns its waiters away itself */

    /* The rest is zero for a built-in strategy. */
    bool instrumented;   /* its reads, writes and atomics are calls too */
    bool has_atomics;    /* and their calls say what memory order they have */
    bool hides_pointers; /* a thread may share its memory without a call that shows the address */
    bool defines_races;  /* its language does, so none is reported */
    size_t stack_size;   /* that its threads need */
    void *globals;       /* all the writable data that it has outside `struct water` and its heap */
    size_t globals_size;
    /* Once it is set up, append its variables to `parts`: address, role, element and name. */
    void (*list_variables)(const struct water *water, struct parts *parts);
    /* Raise the fault of ending an object before a thread has left its wait at
     * `wait_line`. `write` is NULL if a local's scope ends. NULL if that is not checked. */
    void (*blame_early_end)(enum object_kind kind, const struct call *write, int wait_line);
    /* What the source calls the memory at an address; never empty. */
    struct variable_name (*name_of)(const struct water *water, const struct name_query *query);
    /* The name of the file's function that a thread is about to run, or NULL. May be NULL. */
    const char *(*function_of)(const struct start_routine *routine);
};

#endif
