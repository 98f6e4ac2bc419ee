/* The timed pass: how long atoms wait, and where their threads are meanwhile. In nanoseconds. */
#ifndef ENGINE_BENCH_TIMING_H
#define ENGINE_BENCH_TIMING_H

#include <stdatomic.h>

#include "engine/bench/trial.h"

enum { WAIT_BUCKETS = 1024 };

/* It starts zeroed, with the clocks running, so that a wait that ends in the pass has a start. */
struct timing {
    _Atomic int64_t opened; /* 0 during warm-up */
    atomic_bool closed;
    struct parts parts;
    const char *_Atomic names[MAX_PLACES]; /* of the places that are not parts */
    _Atomic uint64_t waits[WAIT_BUCKETS];
};

/* One caller's. */
struct stopwatch {
    _Atomic int64_t since; /* 0 unless it is in a call that can block */
    atomic_int place;
    atomic_bool served;
    _Atomic int64_t spent[MAX_PLACES];
};

/* 0, with no clock read, once the pass has closed. */
int64_t timing_stamp(const struct timing *timing);

/* Round a call that can block. `name`, which must last, is used if the object is not a part. */
void timing_enter(struct timing *timing, struct stopwatch *stopwatch, const void *object,
                  const char *name);
void timing_leave(struct timing *timing, struct stopwatch *stopwatch);

/* An atom that arrived at this stamp is done. */
void timing_served(struct timing *timing, struct stopwatch *stopwatch, int64_t arrived);

void timing_open(struct timing *timing);

/* Stop the clocks, and fill in the waits and the shares. */
void timing_close(struct timing *timing, struct stopwatch *stopwatches, int count,
                  struct figures *figures);

#endif
