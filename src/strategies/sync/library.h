/* libh2osync's own source, made into a strategy: its mutex goes to the host, and a semaphore
 * stands in for park.c. Define LIBRARY_COPY as a unique prefix, include it, then define join()
 * over library_join().
 *
 * A run's events give the line of each step in h2osync.c, so those lines must not move. */
#ifndef STRATEGIES_SYNC_LIBRARY_H
#define STRATEGIES_SYNC_LIBRARY_H

#include <errno.h>
#include <stdlib.h>

#include "strategies/sync/strategy.h"

#define H2OSYNC_PARK_H
struct spot {
    sem_t turn; /* zeroed memory is an empty semaphore */
};
struct lot {
    int unused;
};

static bool library_park(struct spot *spot, const struct timespec *deadline, int line)
{
    host_current()->deadline = deadline;
    const int result = host_call(OP_SEM_WAIT, spot, NULL, deadline ? CALL_TIMED : 0, "spot", line);
    host_current()->deadline = NULL;
    return result == 0;
}

#define h2osync_park(lot, spot, soon, deadline) library_park(spot, deadline, __LINE__)
#define h2osync_place(lot, spot, ahead) (void)0
#define h2osync_advance(lot, molecules) (void)0
#define h2osync_unpark(spot, next) STEP(OP_SEM_POST, spot, NULL)
#define defer_cancellation() 0
#define restore_cancellation(state) (void)(state)
#define pthread_mutex_lock(mutex) STEP(OP_LOCK, mutex, NULL)
#define pthread_mutex_unlock(mutex) STEP(OP_UNLOCK, mutex, NULL)

/* The library calls a plain function, which has to be told the line that it was called from. The
 * line goes in the call that host_release() is about to make. */
#undef release
#define release(arg) release((host_current()->call.line = __LINE__, arg))

/* The real library is in the same program, so this copy goes by other names. */
#define h2osync water
#include "h2osync/rename.h"

#include "h2osync/h2osync.c" /* NOLINT(bugprone-suspicious-include) */

static void library_release(void *argument)
{
    struct atom *atom = argument;
    host_release(atom, atom->element, host_current()->call.line);
}

static void library_init(struct water *water)
{
    water->molecule = host_current()->problem->molecule;
}

static void library_join(struct water *water, struct atom *me, const struct timespec *deadline)
{
    const char *symbol = water->molecule.symbol[me->element];
    if (h2osync_join_until(water, symbol, library_release, me, deadline) != 0)
        turn_away(me);
}

#endif
