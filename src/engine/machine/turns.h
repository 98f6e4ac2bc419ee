/* First-in first-out order, for the conditions of an ordered mutex and for a fair mutex itself.
 *
 * A thread's turn is a count of those ahead of it. That is part of its own state, so snapshots
 * carry it and threads stay interchangeable. Threads that merely ask for a lock take no turn: any
 * of them could have been slow to ask, so every order among them is one that a fair lock allows. */
#ifndef ENGINE_MACHINE_TURNS_H
#define ENGINE_MACHINE_TURNS_H

#include "engine/machine/thread_table.h"

/* Go to the back of the object's queue. */
void turn_take(const struct thread_table *threads, struct thread *thread, const void *object);

/* Stay behind all who are now in the object's queue, but ahead of nobody who joins it later. */
void turn_defer(const struct thread_table *threads, struct thread *thread, const void *object);

/* Leave the object's queue, if the thread is in it. */
void turn_end(const struct thread_table *threads, struct thread *thread, const void *object);

/* NULL if the object's queue is empty. */
struct thread *turn_first(const struct thread_table *threads, const void *object);

static inline bool turn_is_later(const struct thread *thread, const void *object)
{
    return thread->turn.ahead && thread->turn.object == object;
}

#endif
