/* The state of a reader-writer lock, kept in the solution's own object. Like glibc's by default, it
 * prefers readers: one waits only while a writer holds the lock. */
#ifndef ENGINE_MACHINE_RWLOCK_H
#define ENGINE_MACHINE_RWLOCK_H

#include <errno.h>

#include "engine/machine/thread.h"

struct __attribute__((may_alias)) soft_rwlock {
    uintptr_t writer; /* a thread's identity, or 0; where a mutex has its owner */
    int readers;
};

static inline bool op_locks_to_write(enum op op)
{
    return op == OP_WRLOCK || op == OP_TRYWRLOCK;
}

/* What the thread's call to take the lock would return if it could not wait. */
static inline int rwlock_refusal(const struct thread *thread)
{
    const enum op op = thread->host.call.op;
    const struct soft_rwlock *lock = thread->host.call.object;
    if (lock->writer == thread->identity && !op_tries(op))
        return EDEADLK;
    return lock->writer || (op_locks_to_write(op) && lock->readers) ? EBUSY : 0;
}

#endif
