/* Spinlocks and pthread_once(), whose objects are a single int. The machine's semaphore fits in an
 * int, so there they wait as on a semaphore. libc's sem_t does not fit, so free threads poll. */
#include <stdatomic.h>

#include "program/libc/shim.h"

enum { TAKEN = 0, AVAILABLE = 1 };

static bool compare_and_set(atomic_int *word, int from, int to)
{
    return atomic_compare_exchange_strong(word, &from, to);
}

static int spin_init(atomic_int *lock)
{
    shim_write(lock, sizeof *lock, CALLER);
    *lock = AVAILABLE;
    return 0;
}

static int spin_lock(atomic_int *lock)
{
    shim_require_set(lock, CALLER);
    if (loaded.instrumented)
        return host_call(OP_SEM_WAIT, lock, NULL, 0, NULL, CALLER);
    while (!compare_and_set(lock, AVAILABLE, TAKEN))
        host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

static int spin_trylock(atomic_int *lock)
{
    shim_require_set(lock, CALLER);
    const bool taken = loaded.instrumented
                           ? host_call(OP_SEM_TRYWAIT, lock, NULL, 0, NULL, CALLER) == 0
                           : compare_and_set(lock, AVAILABLE, TAKEN);
    return taken ? 0 : EBUSY;
}

static int spin_unlock(atomic_int *lock)
{
    shim_require_set(lock, CALLER);
    if (loaded.instrumented)
        host_call(OP_SEM_POST, lock, NULL, 0, NULL, CALLER);
    if (loaded.instrumented && *lock > AVAILABLE)
        shim_fault(CALLER, "unlocks a spinlock that is not locked");
    *lock = AVAILABLE;
    return 0;
}

/* Each step on `state` is a semaphore call, since a plain access beside those would count as a
 * race. The value that the call leaves is corrected before any other thread runs. */
static bool begin_instrumented(atomic_int *state, int line)
{
    compare_and_set(state, ONCE_FRESH, ONCE_OPEN); /* so that the first thread does not wait */
    host_call(OP_SEM_WAIT, state, NULL, CALL_ONCE, NULL, line);
    const bool first = *state == ONCE_OPEN - 1;
    *state = first ? ONCE_RUNNING : ONCE_DONE;
    if (first)
        host_current()->once = state;
    return first;
}

/* The steps that saved runs of that version name. */
static bool begin_version_1(atomic_int *state, int line)
{
    const bool done = host_call(OP_SEM_TRYWAIT, state, NULL, 0, NULL, line) == 0;
    if (!done && compare_and_set(state, ONCE_FRESH, ONCE_RUNNING))
        return true;
    if (!done)
        host_call(OP_SEM_WAIT, state, NULL, 0, NULL, line);
    *state = ONCE_DONE;
    return false;
}

bool shim_once_begin(atomic_int *state, int line)
{
    shim_require_set(state, line);
    if (loaded.instrumented)
        return (loaded.version_1 ? begin_version_1 : begin_instrumented)(state, line);
    if (compare_and_set(state, ONCE_FRESH, ONCE_RUNNING))
        return true;
    while (*state != ONCE_DONE)
        host_call(OP_YIELD, NULL, NULL, 0, NULL, line);
    return false;
}

void shim_once_end(atomic_int *state, int line)
{
    host_current()->once = NULL;
    if (loaded.instrumented)
        host_call(OP_SEM_POST, state, NULL, 0, NULL, line);
    *state = ONCE_DONE;
    if (loaded.instrumented)
        host_call(OP_BROADCAST, state, NULL, CALL_ONCE, NULL, line);
}

static int once(atomic_int *state, void (*routine)(void))
{
    if (shim_once_begin(state, CALLER)) {
        routine();
        shim_once_end(state, CALLER);
    }
    return 0;
}

const struct shim spinlock_once_shims[] = {
    SHIM("pthread_spin_init", spin_init),
    SHIM("pthread_spin_destroy", shim_succeed),
    SHIM("pthread_spin_lock", spin_lock),
    SHIM("pthread_spin_trylock", spin_trylock),
    SHIM("pthread_spin_unlock", spin_unlock),
    SHIM("pthread_once call_once", once),
    { 0 },
};
