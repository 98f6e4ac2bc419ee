/* A broadcast wakes every sleeper, and most only find their condition still false and sleep again.
 * A search leaves those asleep. That loses nothing if no sleeper's condition ever comes true
 * without a broadcast, which is checked in every state by waking each on trial. */
#ifndef ENGINE_CHECKER_WAKEUPS_H
#define ENGINE_CHECKER_WAKEUPS_H

#include "engine/checker/variants.h"

struct wakeups {
    struct variants *variants;
    struct table trials; /* a sleeper, with the memory that it can see */
    uint8_t *results;    /* by trial */
    uint32_t *snapshot;  /* scratch, preceded by its length */
    size_t capacity, snapshot_capacity;
};

/* After a move from `origin` and its capture: put back to sleep the woken threads that would do
 * nothing. */
void wakeups_undo_futile(struct wakeups *wakeups, const uint32_t *origin);

/* Whether no sleeper would go on, in the state that the execution is in and is left in. A result
 * that is remembered holds only if variants.c agrees, so a hang must be checked `afresh`. */
bool wakeups_are_futile(struct wakeups *wakeups, bool afresh);

void wakeups_free(struct wakeups *wakeups);

#endif
