#include "engine/stepped/ready_heap.h"

bool appointment_before(const struct appointment *a, const struct appointment *b)
{
    return a->due != b->due ? a->due < b->due : a->draw < b->draw;
}

static void put(struct ready_heap *ready_heap, int index, struct appointment appointment)
{
    ready_heap->heap[index] = appointment;
    ready_heap->place[appointment.slot] = index + 1;
}

/* Move the hole at `index` to where the appointment belongs, and fill it. */
static void settle(struct ready_heap *ready_heap, int index, struct appointment appointment)
{
    const struct appointment *heap = ready_heap->heap;
    for (; index > 0 && appointment_before(&appointment, &heap[(index - 1) / 2]);
         index = (index - 1) / 2)
        put(ready_heap, index, heap[(index - 1) / 2]);
    for (int child; (child = 2 * index + 1) < ready_heap->count; index = child) {
        if (child + 1 < ready_heap->count && appointment_before(&heap[child + 1], &heap[child]))
            child++;
        if (!appointment_before(&heap[child], &appointment))
            break;
        put(ready_heap, index, heap[child]);
    }
    put(ready_heap, index, appointment);
}

void ready_heap_add(struct ready_heap *ready_heap, struct appointment appointment)
{
    ready_heap->spurious += appointment.spurious;
    settle(ready_heap, ready_heap->count++, appointment);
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

const struct appointment *ready_heap_find(const struct ready_heap *ready_heap, uint16_t slot)
{
    return ready_heap->place[slot] ? &ready_heap->heap[ready_heap->place[slot] - 1] : NULL;
}
