/* Threads that rejoin in a loop, on a host that logs nothing. They end with the process. */
#ifndef ENGINE_BENCH_HARNESS_H
#define ENGINE_BENCH_HARNESS_H

#include <pthread.h>
#include <semaphore.h>

#include "engine/bench/atomic_validator.h"
#include "engine/bench/timing.h"

enum { CACHE_LINE = 64 };

/* A user's release names an element and no atom, so those are accounted for by element. */
struct element_account {
    _Alignas(CACHE_LINE) atomic_int unreleased;
    sem_t released; /* by a thread other than the caller */
};

struct harness {
    struct atomic_validator atomic_validator;
    struct element_account accounts[MAX_ELEMENTS];
    const struct trial *trial;
    const struct program *program; /* NULL for the library */
    struct water *water;
    struct h2osync *library;
    struct measurement *measurement;
    struct stopwatch *stopwatches; /* one for each caller */
    pthread_barrier_t start;
    atomic_int running;
    atomic_bool ending;
    struct timing timing;
};

/* Set the strategy up and start its callers. `harness` is zeroed but for `trial` and `measurement`.
 */
void harness_start(struct harness *harness);

/* The first thread to call one of these sets the result, and ends the process. */
_Noreturn void harness_finish(struct harness *harness, const struct measurement *measurement);
_Noreturn void harness_break(struct harness *harness, enum rule rule, const char *reason);

#endif
