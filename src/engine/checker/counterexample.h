/* A failing schedule, with the atoms that it is for. */
#ifndef ENGINE_CHECKER_COUNTEREXAMPLE_H
#define ENGINE_CHECKER_COUNTEREXAMPLE_H

#include "engine/checker/search.h"

struct counterexample {
    int molecules; /* the fewest at which the rule was seen to break */
    int atoms[MAX_ELEMENTS];
    struct trace trace;
    bool sampled; /* a sampled schedule found it, and no search did */
};

#endif
