/* When each thread moves next: a heap by time, with a seeded draw to settle ties. */
#ifndef ENGINE_STEPPED_READY_HEAP_H
#define ENGINE_STEPPED_READY_HEAP_H

#include "model/events/actor.h"

struct timer {
    int64_t due;
    uint64_t draw;
    uint16_t slot;
    bool spurious; /* a wake-up for no reason, which does not keep the run from being at rest */
};

struct ready_heap {
    int count, spurious;
    struct timer heap[MAX_THREADS]; /* the earliest is first */
    int position[MAX_THREADS];      /* by slot: its index plus one, or 0 */
};

bool timer_before(const struct timer *a, const struct timer *b);

/* The slot must have no timer. */
void ready_heap_add(struct ready_heap *ready, struct timer timer);
void ready_heap_cancel(struct ready_heap *ready, uint16_t slot);

/* NULL if the slot has none. */
const struct timer *ready_heap_find(const struct ready_heap *ready, uint16_t slot);

#endif
