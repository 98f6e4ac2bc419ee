/* How long work tells of its progress, and learns that it is cancelled. */
#ifndef UI_SESSION_METER_H
#define UI_SESSION_METER_H

#include <stdint.h>

#include "base/error.h"

enum meter_kind {
    METER_BRANCH, /* `done` and `total` are steps */
    METER_LOAD, /* `total` is the file's size; the parser tells nothing, so `done` counts reports */
};

struct meter {
    /* Called often, with `done` from 1; false cancels the work. May be NULL. */
    bool (*report)(const struct meter *meter);
    void *context;
    enum meter_kind kind;
    uint64_t done, total;
};

/* False if the work is cancelled. */
static inline bool meter_advance(struct meter *meter, struct error *error)
{
    meter->done++;
    return !meter->report || meter->report(meter) ||
           error_set(error, "cancelled; the run is as it was");
}

#endif
