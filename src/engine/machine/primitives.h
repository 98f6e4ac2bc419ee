/* Semaphores, locks, condition variables and barriers, as the machine models them. Each keeps
 * its state in the solution's own object, so zeroed memory works and a snapshot carries it.
 * But for turns.h, all are weak, like libc's: a woken thread tries again, and a newcomer may have
 * been quicker. */
#ifndef ENGINE_MACHINE_PRIMITIVES_H
#define ENGINE_MACHINE_PRIMITIVES_H

#include "engine/machine/machine.h"
#include "engine/machine/rwlock.h"

/* These lie over libc's types, hence may_alias. */
struct __attribute__((may_alias)) soft_semaphore {
    int count;
};

struct __attribute__((may_alias)) soft_mutex {
    uintptr_t owner; /* a thread's identity, or 0 */
    int depth;       /* of recursive locking, beyond the first */
    int unused;
    int type; /* where glibc's static initializers put it */
};

enum { BARRIER_MARK = 0x42415252 };

struct __attribute__((may_alias)) soft_barrier {
    int size, waiting;
    int mark; /* BARRIER_MARK until it is destroyed */
};

static inline bool mutex_is_ordered(const struct soft_mutex *mutex)
{
    return mutex->type == MUTEX_ORDERED || mutex->type == MUTEX_FAIR;
}

void primitive_prepare(enum object_kind kind, void *object, int value);

/* For parts_add_variables(). */
int primitive_inspect(void *unused, const struct part *part);

/* Carry out the thread's call, and say whether it returns now. */
bool primitive_perform(struct machine *machine, struct thread *thread, struct thread *sleeper);
bool primitive_time_out(struct machine *machine, struct thread *thread);

/* The rest is for machine.c only. */
bool primitive_try_succeeds(const struct thread *thread);
void primitive_wake_all(struct machine *machine, const struct thread *waker,
                        const void *wait_object);

/* Emit an event about the thread's call, unless only the rules are listening. */
void primitive_emit(struct machine *machine, enum event_kind kind, const struct thread *thread);
void primitive_changed(struct machine *machine, struct thread *thread);

#endif
