#include "base/spawn.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

enum { STACK_SIZE = 128 * 1024 };

bool spawn_thread(pthread_t *thread, void *(*body)(void *), void *argument, size_t extra_stack,
                  struct error *error)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE + extra_stack);

    sigset_t blocked, usual;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    sigdelset(&blocked, SIGILL);
    pthread_sigmask(SIG_BLOCK, &blocked, &usual);
    const int failure = pthread_create(thread, &attributes, body, argument);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    pthread_attr_destroy(&attributes);
    if (failure)
        return error_limit(error,
                           "the system refused another thread (pthread_create: %s); "
                           "see ulimit -u and ulimit -v",
                           strerror(failure));
    return true;
}

void spawn_expect_many(void)
{
    /* Since Linux 6.17 a process's futex table is sized by its cores, so that with thousands
     * asleep each wake-up walks a long chain. Older kernels refuse this, and do not need it.
     * Replacing a table sleeps for tens of milliseconds, even with one of the same size. */
    enum { FUTEX_HASH = 78, SET_SLOTS = 1, GET_SLOTS = 2, SLOTS = 4096 };
    if (prctl(FUTEX_HASH, (unsigned long)GET_SLOTS, 0UL, 0UL, 0UL) != SLOTS)
        prctl(FUTEX_HASH, (unsigned long)SET_SLOTS, (unsigned long)SLOTS, 0UL, 0UL);
}
