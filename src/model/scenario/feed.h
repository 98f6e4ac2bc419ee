/* A scenario's arrivals, one at a time, in flat memory: repeats, shuffles and the limit applied. */
#ifndef MODEL_SCENARIO_FEED_H
#define MODEL_SCENARIO_FEED_H

#include "model/scenario/scenario.h"

struct arrival {
    int element;
    const struct batch *batch;
    bool first; /* of its batch, so `after` and `note` apply */
};

/* A plain value: copy it to look ahead. The scenario must outlive it. */
struct feed {
    const struct scenario *scenario;
    size_t batch;
    uint64_t position; /* within the batch */
    uint64_t delivered;
    uint64_t undrawn[MAX_ELEMENTS]; /* of the shuffle in progress */
};

struct feed feed_start(const struct scenario *scenario);

/* False at the end. Constant time. */
bool feed_next(struct feed *feed, struct arrival *arrival);

#endif
