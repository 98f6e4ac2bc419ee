/* What outlasts one search of a program. */
#ifndef EXPLORE_EXPLORER_H
#define EXPLORE_EXPLORER_H

#include "explore/movers.h"

/* A run of whole, aligned words. */
struct region {
    char *start;
    size_t size;
};

struct explorer {
    const struct program *program;
    const struct recipe *recipe;
    struct region water, globals;
    void *first_globals; /* as loaded */
    struct movers movers;
};

#endif
