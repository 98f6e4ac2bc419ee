#include "engine/bench/timed_library.h"

#include "h2osync/park.h"

/* The library's functions have no parameter that could carry these. */
static _Thread_local struct {
    struct timing *timing;
    struct stopwatch *stopwatch;
} caller;

static void timed_lock(pthread_mutex_t *lock)
{
    timing_enter(caller.timing, caller.stopwatch, lock, "lock");
    pthread_mutex_lock(lock);
    timing_leave(caller.timing, caller.stopwatch);
}

static bool timed_park(struct lot *lot, struct spot *spot, bool soon,
                       const struct timespec *deadline)
{
    timing_enter(caller.timing, caller.stopwatch, spot, "spot");
    const bool unparked = h2osync_park(lot, spot, soon, deadline);
    timing_leave(caller.timing, caller.stopwatch);
    return unparked;
}

#define pthread_mutex_lock timed_lock
#define h2osync_park timed_park
#define LIBRARY_COPY stopwatched
#include "h2osync/rename.h"

#include "h2osync/h2osync.c" /* NOLINT(bugprone-suspicious-include) */

void timed_library_join(struct timing *timing, struct stopwatch *stopwatch, struct h2osync *sync,
                        const char *element, void (*release)(void *), void *argument)
{
    caller.timing = timing;
    caller.stopwatch = stopwatch;
    stopwatched_join(sync, element, release, argument);
}
