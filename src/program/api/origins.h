/* Whose each stack frame and heap block of a user's file is, so that a stepped run can call an
 * address "node.ready of H1". They outlive their memory: a late use is named too. */
#ifndef PROGRAM_API_ORIGINS_H
#define PROGRAM_API_ORIGINS_H

#include "base/table.h"
#include "program/api/host.h"

struct origin {
    enum object_kind kind; /* OBJECT_FRAME or OBJECT_MEMORY */
    const char *address;
    int value; /* as host_prepare() was given them */
    struct actor owner;
    uint64_t serial;  /* where two overlap, the higher is the later */
    uint64_t pointer; /* for name_of(): the variable that it has seen to point to this block */
};

/* Starts zeroed. */
struct origins {
    struct table addresses; /* with their values; each one's number is its position in `items` */
    struct origin *items;
    size_t capacity;
    uint64_t serial;
    struct map reached; /* by slot: `serial` when the thread came to its present call */
};

void origins_add(struct origins *origins, struct origin origin);
void origins_free(struct origins *origins);

#endif
