/* A leaver is a thread that has been let go from a condition variable or a barrier, and whose wait
 * has not returned. In glibc it still reads and writes the object, and so does a barrier's last
 * arrival. To destroy the object waits for them, so from then on they are no leavers. To overwrite
 * it, free it or pop it off a stack waits for nobody, and is a fault. So is to end the object
 * of a thread that stands before its wait.
 *
 * All this does nothing unless the program has `blame_early_end`. */
#ifndef ENGINE_MACHINE_LEAVERS_H
#define ENGINE_MACHINE_LEAVERS_H

#include "engine/machine/thread.h"

/* No part of the machine's state. Starts zeroed. */
struct leavers {
    /* A search may take a leaver for a sleeper, or let it return at once. These tell it of what
     * would have been a fault otherwise, and it clears them. */
    const void *lost_condition; /* its memory ended while a thread slept on it */
    bool lost_barrier;          /* one that had opened ended without being destroyed */
    const void **barriers;      /* every address at which one has opened in a search */
    size_t barrier_count, barrier_capacity;
};

/* The thread's wait is over, but has yet to return. Says whether it is tracked as a leaver. */
bool leavers_add(struct machine *machine, struct thread *thread);

/* The thread is making its OP_WRITE. False if that is a fault: then it must call leavers_blame().
 */
bool leavers_allow_write(struct machine *machine, const struct thread *writer);
_Noreturn void leavers_blame(const struct thread *writer);

/* Some of the running thread's stack ends: the part to which `edit` would change a pointer. */
void leavers_end_locals(struct machine *machine, memory_editor *edit, void *context);

#endif
