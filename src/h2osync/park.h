/* Sleeping, waking and the clock: all that the library asks of the system
 * beyond a mutex. A spot is a semaphore that is posted once, and a search
 * replaces it with one. */
#ifndef H2OSYNC_PARK_H
#define H2OSYNC_PARK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Both start zeroed. */
struct spot {
    _Atomic uint32_t state;
};

/* What the spots of one synchronizer have learned about yielding. */
struct lot {
    _Atomic int64_t paused_until, pause; /* in nanoseconds */
};

/* True once unparked; false if the deadline, which may be NULL, comes first.
 * With `soon`, it yields for a moment before it sleeps. */
bool h2osync_park(struct lot *lot, struct spot *spot, bool soon,
                  const struct timespec *deadline);

/* The spot may be gone as soon as this has begun. */
void h2osync_unpark(struct spot *spot);

#endif
