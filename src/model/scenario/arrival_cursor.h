/* A scenario's arrivals, one at a time, in flat memory: repeats, shuffles and the limit applied. */
#ifndef MODEL_SCENARIO_ARRIVAL_CURSOR_H
#define MODEL_SCENARIO_ARRIVAL_CURSOR_H

#include "model/scenario/scenario.h"

struct arrival {
    int element;
    const struct batch *batch;
    bool first; /* of its batch, so `after` and `note` apply */
};

/* A plain value: copy it to look ahead. The scenario must outlive it. */
struct arrival_cursor {
    const struct scenario *scenario;
    size_t batch;
    uint64_t position; /* within the batch */
    uint64_t delivered;
    uint64_t undrawn[MAX_ELEMENTS]; /* of the shuffle in progress */
};

struct arrival_cursor arrival_cursor_start(const struct scenario *scenario);

/* False at the end. Constant time. */
bool arrival_cursor_next(struct arrival_cursor *cursor, struct arrival *arrival);

#endif
