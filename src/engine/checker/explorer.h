/* What outlasts one search of a program. */
#ifndef ENGINE_CHECKER_EXPLORER_H
#define ENGINE_CHECKER_EXPLORER_H

#include "engine/checker/reduction.h"

/* A run of whole, aligned words. */
struct region {
    char *start;
    size_t size;
};

struct explorer {
    const struct program *program;
    const struct problem *problem;
    struct region water, globals;
    void *first_globals; /* as loaded */
    struct reduction reduction;
};

#endif
