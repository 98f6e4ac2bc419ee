/* Finds data races in one run, by vector clocks: two accesses race if no chain of synchronization
 * leads from one to the other, however far apart the schedule happened to put them.
 *
 * Memory is bounded, and each economy errs towards order, so a race may be missed but is never
 * invented. Two threads that stand before conflicting accesses at once are never missed. */
#ifndef ENGINE_DETECT_RACE_H
#define ENGINE_DETECT_RACE_H

#include "engine/machine/thread.h"

struct race {
    const void *address;
    struct actor thread, other;
    int line, other_line;
};

struct races;

/* `found` is told of each pair of lines once. */
struct races *races_new(void (*found)(void *context, const struct race *race), void *context);
void races_free(struct races *races);

/* Before each step. `mover` is the thread whose call it carries out, or NULL. */
void races_step(struct races *races, const struct thread *mover);

/* The thread has come to stand before a call, gone to sleep or ended. */
void races_changed(struct races *races, const struct thread *thread);

/* This memory has a new owner, and no past. */
void races_forget(struct races *races, const void *start, size_t size);

#endif
