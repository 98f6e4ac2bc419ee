#include "engine/machine/sleepers.h"

#include <stdlib.h>

#include "base/memory.h"

static size_t bucket(const void *wait_object)
{
    return (size_t)(((uint64_t)(uintptr_t)wait_object * 0x9e3779b97f4a7c15U) >> 40) %
           SLEEPER_BUCKETS;
}

static struct wait_queue **find(struct sleepers *sleepers, const void *wait_object)
{
    struct wait_queue **link = &sleepers->buckets[bucket(wait_object)];
    while (*link && (*link)->wait_object != wait_object)
        link = &(*link)->next;
    return link;
}

const struct wait_queue *sleepers_on(const struct sleepers *sleepers, const void *wait_object)
{
    return *find((struct sleepers *)sleepers, wait_object);
}

void sleepers_add(struct sleepers *sleepers, struct thread *thread)
{
    struct wait_queue **link = find(sleepers, thread->wait_object);
    if (!*link) {
        *link = sleepers->spare ? sleepers->spare : memory_new(1, sizeof **link);
        sleepers->spare = (*link)->next;
        (*link)->next = NULL;
        (*link)->wait_object = thread->wait_object;
    }
    struct wait_queue *queue = *link;
    thread->older = queue->newest;
    thread->newer = NULL;
    *(queue->newest ? &queue->newest->newer : &queue->oldest) = thread;
    queue->newest = thread;
    queue->members =
        memory_reserve(queue->members, &queue->capacity, queue->count + 1, sizeof(struct thread *));
    thread->position = queue->count++;
    queue->members[thread->position] = thread;
}

void sleepers_remove(struct sleepers *sleepers, struct thread *thread)
{
    struct wait_queue **link = find(sleepers, thread->wait_object);
    struct wait_queue *queue = *link;
    if (!queue)
        abort();
    *(thread->older ? &thread->older->newer : &queue->oldest) = thread->newer;
    *(thread->newer ? &thread->newer->older : &queue->newest) = thread->older;
    struct thread *last = queue->members[--queue->count];
    last->position = thread->position;
    queue->members[last->position] = last;
    if (queue->count == 0) {
        *link = queue->next;
        queue->next = sleepers->spare;
        sleepers->spare = queue;
    }
}

void sleepers_free(struct sleepers *sleepers)
{
    while (sleepers->spare) {
        struct wait_queue *queue = sleepers->spare;
        sleepers->spare = queue->next;
        free(queue->members);
        free(queue);
    }
}
