#include "engine/stepped/ready_heap.h"

bool timer_before(const struct timer *a, const struct timer *b)
{
    return a->due != b->due ? a->due < b->due : a->draw < b->draw;
}

static void put(struct ready_heap *ready_heap, int index, struct timer timer)
{
    ready_heap->heap[index] = timer;
    ready_heap->place[timer.slot] = index + 1;
}

/* Move the hole at `index` to where the timer belongs, and fill it. */
static void settle(struct ready_heap *ready_heap, int index, struct timer timer)
{
    const struct timer *heap = ready_heap->heap;
    for (; index > 0 && timer_before(&timer, &heap[(index - 1) / 2]); index = (index - 1) / 2)
        put(ready_heap, index, heap[(index - 1) / 2]);
    for (int child; (child = 2 * index + 1) < ready_heap->count; index = child) {
        if (child + 1 < ready_heap->count && timer_before(&heap[child + 1], &heap[child]))
            child++;
        if (!timer_before(&heap[child], &timer))
            break;
        put(ready_heap, index, heap[child]);
    }
    put(ready_heap, index, timer);
}

void ready_heap_add(struct ready_heap *ready_heap, struct timer timer)
{
    ready_heap->spurious += timer.spurious;
    settle(ready_heap, ready_heap->count++, timer);
}

void ready_heap_cancel(struct ready_heap *ready_heap, uint16_t slot)
{
    const int index = ready_heap->place[slot] - 1;
    if (index < 0)
        return;
    ready_heap->spurious -= ready_heap->heap[index].spurious;
    ready_heap->place[slot] = 0;
    if (index < --ready_heap->count)
        settle(ready_heap, index, ready_heap->heap[ready_heap->count]);
}

const struct timer *ready_heap_find(const struct ready_heap *ready_heap, uint16_t slot)
{
    return ready_heap->place[slot] ? &ready_heap->heap[ready_heap->place[slot] - 1] : NULL;
}
