/* A solution as a host runs it: a built-in strategy, or a user's file behind an adapter. */
#ifndef SYNC_PROGRAM_H
#define SYNC_PROGRAM_H

#include "sync/host.h"

/* A member of `struct water` that the screen shows. */
struct member {
    const char *name; /* NULL ends a list */
    enum part_role role;
    size_t offset;
    size_t stride; /* not 0 if there is one for each element */
};

struct program {
    size_t size;                       /* of its `struct water`, which starts zeroed */
    void (*init)(struct water *water); /* may be NULL */
    void (*join)(struct water *water, struct atom *me);
    const struct member *members;
    void (*close)(struct water *water); /* NULL unless it turns its waiters away itself */
};

#endif
