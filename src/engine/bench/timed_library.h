/* libh2osync's own source, with a stopwatch round each call of it that can block. */
#ifndef ENGINE_BENCH_TIMED_LIBRARY_H
#define ENGINE_BENCH_TIMED_LIBRARY_H

#include "engine/bench/timing.h"

struct h2osync;

/* As h2osync_join(), and on the same synchronizers: callers of the two can be mixed. */
void timed_library_join(struct timing *timing, struct stopwatch *stopwatch, struct h2osync *sync,
                        const char *element, void (*release)(void *), void *argument);

#endif
