/* What outlasts one search of a program. */
#ifndef ENGINE_CHECKER_CHECKER_H
#define ENGINE_CHECKER_CHECKER_H

#include "engine/checker/caveats.h"
#include "engine/checker/liveness.h"
#include "engine/checker/reduction.h"

/* A run of whole, aligned words. */
struct region {
    char *start;
    size_t size;
};

struct checker {
    const struct program *program;
    const struct problem *problem;
    struct region water, globals;
    void *initial_globals; /* as loaded */
    struct reduction reduction;
    /* A search of single steps stops at more sites and finds more live there, which would cost a
     * reduced search states. */
    struct liveness liveness, stepwise_liveness;
    struct caveats caveats;
};

#endif
