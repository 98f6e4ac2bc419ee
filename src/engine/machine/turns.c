#include "engine/machine/turns.h"

static bool is_queued(const struct thread *thread, const void *object)
{
    return thread && thread->turn.object == object && thread->turn.queued;
}

static uint32_t queue_length(const struct thread_table *threads, const void *object)
{
    uint32_t length = 0;
    for (int slot = 0; slot < threads->used; slot++)
        length += is_queued(threads->slots[slot], object);
    return length;
}

void turn_take(const struct thread_table *threads, struct thread *thread, const void *object)
{
    thread->turn = (struct turn){ object, queue_length(threads, object), true };
}

void turn_defer(const struct thread_table *threads, struct thread *thread, const void *object)
{
    const uint32_t ahead = queue_length(threads, object);
    if (ahead)
        thread->turn = (struct turn){ object, ahead, false };
}

void turn_end(const struct thread_table *threads, struct thread *thread, const void *object)
{
    if (!is_queued(thread, object))
        return;
    for (int slot = 0; slot < threads->used; slot++) {
        struct turn *turn = threads->slots[slot] ? &threads->slots[slot]->turn : NULL;
        if (turn && turn->object == object && turn->ahead > thread->turn.ahead && !--turn->ahead &&
            !turn->queued)
            turn->object = NULL;
    }
    thread->turn = (struct turn){ 0 };
}

struct thread *turn_first(const struct thread_table *threads, const void *object)
{
    for (int slot = 0; slot < threads->used; slot++)
        if (is_queued(threads->slots[slot], object) && !threads->slots[slot]->turn.ahead)
            return threads->slots[slot];
    return NULL;
}
