/* Who sleeps on what. An index of each thread's `wait_object`, and no part of the machine's state.
 * Every operation takes constant time, however long a queue is. */
#ifndef ENGINE_MACHINE_SLEEPERS_H
#define ENGINE_MACHINE_SLEEPERS_H

#include "engine/machine/thread.h"

enum { SLEEPER_BUCKETS = 4096 };

struct wait_queue {
    const void *wait_object;
    struct thread *oldest, *newest;
    struct thread **members; /* in no order, for a random pick */
    size_t count, capacity;
    struct wait_queue *next;
};

struct sleepers {
    struct wait_queue *buckets[SLEEPER_BUCKETS];
    struct wait_queue *spare;
};

void sleepers_add(struct sleepers *sleepers, struct thread *thread);
void sleepers_remove(struct sleepers *sleepers, struct thread *thread);

/* NULL if nobody sleeps there. */
const struct wait_queue *sleepers_on(const struct sleepers *sleepers, const void *wait_object);

/* Nobody may be asleep. */
void sleepers_free(struct sleepers *sleepers);

#endif
