/* Sleeping, waking, the clock and cancellation: all that the library asks of
 * the system beyond a mutex. A spot is a semaphore that is posted once, and a
 * search replaces it with one. */
#ifndef H2OSYNC_PARK_H
#define H2OSYNC_PARK_H

#include <pthread.h>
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

/* Round every callback. One that prints is a cancellation point, and a thread
 * that ended there would leave its molecule unfinished for ever. */
static inline int defer_cancellation(void)
{
    int state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
    return state;
}

static inline void restore_cancellation(int state)
{
    pthread_setcancelstate(state, &state);
}

#endif
