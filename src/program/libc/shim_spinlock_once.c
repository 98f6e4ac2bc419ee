/* Spinlocks and once-only calls, whose objects are a single int. The machine keeps a semaphore in
 * just that much, so there they wait as on one. libc's is bigger, so free threads poll. */
#include <stdatomic.h>

#include "program/libc/shim.h"

enum { TAKEN = 0, AVAILABLE = 1 };
enum { ONCE_FRESH = 0, ONCE_RUNNING = -1, ONCE_DONE = AVAILABLE };

static bool change(atomic_int *word, int from, int to)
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
    if (loaded.instrumented)
        return host_call(OP_SEM_WAIT, lock, NULL, 0, NULL, CALLER);
    while (!change(lock, AVAILABLE, TAKEN))
        host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

static int spin_trylock(atomic_int *lock)
{
    const bool taken = loaded.instrumented
                           ? host_call(OP_SEM_TRYWAIT, lock, NULL, 0, NULL, CALLER) == 0
                           : change(lock, AVAILABLE, TAKEN);
    return taken ? 0 : EBUSY;
}

static int spin_unlock(atomic_int *lock)
{
    if (loaded.instrumented)
        host_call(OP_SEM_POST, lock, NULL, 0, NULL, CALLER);
    if (loaded.instrumented && *lock > AVAILABLE)
        shim_fault(CALLER, "unlocks a spinlock that is not locked");
    *lock = AVAILABLE;
    return 0;
}

/* Every step on the word is a semaphore's, since an access beside those would count as a race. The
 * word is put right within the same step. */
static void once_watched(atomic_int *state, void (*routine)(void), int line)
{
    const bool done = host_call(OP_SEM_TRYWAIT, state, NULL, 0, NULL, line) == 0;
    const bool first = !done && change(state, ONCE_FRESH, ONCE_RUNNING);
    if (first)
        routine();
    if (!done)
        host_call(first ? OP_SEM_POST : OP_SEM_WAIT, state, NULL, 0, NULL, line);
    *state = ONCE_DONE;
    if (first)
        host_call(OP_BROADCAST, state, NULL, 0, NULL, line);
}

static int once(atomic_int *state, void (*routine)(void))
{
    if (loaded.instrumented) {
        once_watched(state, routine, CALLER);
        return 0;
    }
    if (change(state, ONCE_FRESH, ONCE_RUNNING)) {
        routine();
        *state = ONCE_DONE;
    }
    while (*state != ONCE_DONE)
        host_call(OP_YIELD, NULL, NULL, 0, NULL, CALLER);
    return 0;
}

const struct shim word_shims[] = {
    SHIM("pthread_spin_init", spin_init),
    SHIM("pthread_spin_destroy", shim_succeed),
    SHIM("pthread_spin_lock", spin_lock),
    SHIM("pthread_spin_trylock", spin_trylock),
    SHIM("pthread_spin_unlock", spin_unlock),
    SHIM("pthread_once", once),
    SHIM("call_once", once),
    { 0 },
};
