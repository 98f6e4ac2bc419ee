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

enum { SHARED_FUTEXES = 1024 };

/* The waiters of one molecule sleep on one word, so that one system call wakes
 * them all. Each such call may cost the waker its core, and a context switch.
 */
struct shared_futex {
    _Atomic uint32_t word; /* grows with each wake-up and each new sleeper */
    _Atomic uint32_t sleepers;
};

/* A spot and a lot start zeroed. */
struct spot {
    _Atomic uint32_t state;
    struct shared_futex *shared; /* if NULL, it sleeps on `state` */
    /* Its futex bitset. Words are used in rotation, and this keeps a late
     * wake-up from reaching the next molecule to use the same one. */
    uint32_t lap;
};

/* What the spots of one synchronizer have in common. */
struct lot {
    _Atomic int64_t paused_until, pause; /* of yielding, in nanoseconds */
    unsigned begun; /* molecules; the synchronizer's lock guards it */
    struct shared_futex futexes[SHARED_FUTEXES];
};

/* Under the lock: the spot is queued behind this many molecules. If a waiter
 * ahead gives up, that is out of date, and costs some needless wake-ups. */
static inline void h2osync_place(struct lot *lot, struct spot *spot, int ahead)
{
    if (ahead >= SHARED_FUTEXES - 1)
        return;
    const unsigned molecule = lot->begun + (unsigned)ahead;
    spot->shared = &lot->futexes[molecule % SHARED_FUTEXES];
    spot->lap = UINT32_C(1) << (molecule / SHARED_FUTEXES % 32);
}

/* Under the lock: this many molecules have left the queues. */
static inline void h2osync_advance(struct lot *lot, unsigned molecules)
{
    lot->begun += molecules;
}

/* True once unparked; false if the deadline, which may be NULL, comes first.
 * With `soon`, it yields for a moment before it sleeps, which pays only near
 * the front of a queue. */
bool h2osync_park(struct lot *lot, struct spot *spot, bool soon,
                  const struct timespec *deadline);

/* The spot may be gone as soon as this has begun. If a thread is parked on
 * `next`, which may be NULL, the caller must unpark that one straight after. */
void h2osync_unpark(struct spot *spot, const struct spot *next);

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
