#include "engine/stepped/ready_heap.h"

bool timer_before(const struct timer *a, const struct timer *b)
{
    return a->due != b->due ? a->due < b->due : a->draw < b->draw;
}

static void store(struct ready_heap *ready, int index, struct timer timer)
{
    ready->heap[index] = timer;
    ready->position[timer.slot] = index + 1;
}

/* Move the hole at `index` to where the timer belongs, and fill it. */
static void sift(struct ready_heap *ready, int index, struct timer timer)
{
    const struct timer *heap = ready->heap;
    for (; index > 0 && timer_before(&timer, &heap[(index - 1) / 2]); index = (index - 1) / 2)
        store(ready, index, heap[(index - 1) / 2]);
    for (int child; (child = 2 * index + 1) < ready->count; index = child) {
        if (child + 1 < ready->count && timer_before(&heap[child + 1], &heap[child]))
            child++;
        if (!timer_before(&heap[child], &timer))
            break;
        store(ready, index, heap[child]);
    }
    store(ready, index, timer);
}

void ready_heap_add(struct ready_heap *ready, struct timer timer)
{
    ready->spurious += timer.spurious;
    sift(ready, ready->count++, timer);
}

void ready_heap_cancel(struct ready_heap *ready, uint16_t slot)
{
    const int index = ready->position[slot] - 1;
    if (index < 0)
        return;
    ready->spurious -= ready->heap[index].spurious;
    ready->position[slot] = 0;
    if (index < --ready->count)
        sift(ready, index, ready->heap[ready->count]);
}

const struct timer *ready_heap_find(const struct ready_heap *ready, uint16_t slot)
{
    return ready->position[slot] ? &ready->heap[ready->position[slot] - 1] : NULL;
}
