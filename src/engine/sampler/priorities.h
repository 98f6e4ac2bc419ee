/* A seeded scheduler that seeks bugs, after PCT (Burckhardt et al., ASPLOS 2010): the thread with
 * the highest priority runs, and now and then the running one drops to the lowest. That holds a few
 * threads back for a long time, which a uniform choice at each step almost never does. */
#ifndef ENGINE_SAMPLER_PRIORITIES_H
#define ENGINE_SAMPLER_PRIORITIES_H

#include "engine/sampler/playout.h"

/* Run these atoms once. The seed also chooses how they arrive and how they are ranked. */
struct playout priorities_run(struct playouts *playouts, const int atoms[MAX_ELEMENTS],
                              uint64_t seed);

#endif
