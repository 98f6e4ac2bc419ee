/* Finds data races in one run, by vector clocks: two accesses race if no chain of synchronization
 * leads from one to the other, however far apart the schedule happened to put them.
 *
 * Memory is bounded, and whatever is dropped makes accesses look ordered, so a race may be missed
 * but is never invented. Two threads that are about to make conflicting accesses at once are never
 * missed. */
#ifndef ENGINE_DETECT_RACES_H
#define ENGINE_DETECT_RACES_H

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

/* Before each step. `thread` is the one whose call it carries out, or NULL. */
void races_step(struct races *races, const struct thread *thread);

/* The thread has reached a call, gone to sleep or ended. */
void races_changed(struct races *races, const struct thread *thread);

/* This memory has a new owner: forget the accesses to it. */
void races_forget(struct races *races, const void *start, size_t size);

#endif
