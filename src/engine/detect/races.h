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

/* From now on an atomic orders only what its memory order says, and not all that seq_cst would. */
void races_heed_orders(struct races *races);

/* A point in one thread's run. */
struct epoch {
    uint64_t time;
    uint8_t lane;
};

struct epoch races_now(const struct races *races, const struct thread *thread);

/* Whether a chain of synchronization leads from that point to where the thread stands. */
bool races_follows(const struct races *races, const struct thread *thread, struct epoch epoch);

/* Before each step. `thread` is the one whose call it carries out, or NULL. */
void races_step(struct races *races, const struct thread *thread);

/* The thread has reached a call, gone to sleep or ended. */
void races_changed(struct races *races, const struct thread *thread);

/* This memory has a new owner: forget the accesses to it. */
void races_forget(struct races *races, const void *start, size_t size);

#endif
