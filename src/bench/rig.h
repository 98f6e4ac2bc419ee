/* Threads that rejoin in a loop, on a host that logs nothing. They end with the process. */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include <pthread.h>
#include <semaphore.h>

#include "bench/referee.h"
#include "bench/timing.h"

enum { CACHE_LINE = 64 };

/* A user's release names an element and no atom, so those are accounted for by element. */
struct account {
    _Alignas(CACHE_LINE) atomic_int unreleased;
    sem_t released; /* by a thread other than the caller */
};

struct rig {
    struct referee referee;
    struct account accounts[MAX_ELEMENTS];
    const struct cell *cell;
    const struct program *program; /* NULL for the library */
    struct water *water;
    struct h2osync *library;
    struct measurement *measurement;
    struct stopwatch *watches; /* one for each caller */
    pthread_barrier_t start;
    atomic_int running;
    atomic_bool ending;
    struct timing timing;
};

/* Set the strategy up and start its callers. `rig` is zeroed but for `cell` and `measurement`. */
void rig_start(struct rig *rig);

/* The first thread to call one of these has the last word, and ends the process. */
_Noreturn void rig_finish(struct rig *rig, const struct measurement *measurement);
_Noreturn void rig_break(struct rig *rig, enum rule rule, const char *reason);

#endif
