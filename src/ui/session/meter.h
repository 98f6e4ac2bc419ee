/* How long work tells of its progress, and learns that it is cancelled. */
#ifndef UI_SESSION_METER_H
#define UI_SESSION_METER_H

#include <stdbool.h>
#include <stdint.h>

struct meter {
    /* Called after each step, with `done` from 1; false cancels the work. May be NULL. */
    bool (*report)(const struct meter *meter);
    void *context;
    uint64_t done, total;
};

#endif
