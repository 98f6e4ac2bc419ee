#include "strategies/sync/strategy.h"

static const struct molecule *molecule(void)
{
    return &host_current()->problem->molecule;
}

int element_count(void)
{
    return molecule()->elements;
}

int group_size(void)
{
    return molecule()->size;
}

int need(int element)
{
    return need_in(0, element);
}

int need_in(int group, int element)
{
    return molecule()->need[group][element];
}

int pick_group(const int waiting[ELEMENTS], int last)
{
    return molecule_pick(molecule(), waiting, last);
}

bool has_leader(void)
{
    return host_current()->problem->has_leader;
}

bool can_lead(const struct atom *atom)
{
    const int wanted = host_current()->problem->leader_element;
    return !has_leader() || wanted == NO_ELEMENT || wanted == atom->element;
}

void push(queue_t *queue, void *item)
{
    struct link *link = item;
    *(queue->last ? &queue->last->next : &queue->first) = link;
    queue->last = link;
}

void *pop(queue_t *queue)
{
    struct link *link = queue->first;
    if (!link)
        return NULL;
    queue->first = link->next;
    if (!queue->first)
        queue->last = NULL;
    link->next = NULL;
    return link;
}

void strategy_lead(int line)
{
    if (has_leader())
        host_call(OP_LEAD, NULL, NULL, 0, NULL, line);
}

void barrier_init(barrier_t *barrier, int size)
{
    host_prepare(OBJECT_BARRIER, &barrier->barrier, size);
}

void on_trip(barrier_t *barrier, void (*action)(struct water *), struct water *water)
{
    barrier->action = action;
    barrier->water = water;
}

bool strategy_barrier_wait(barrier_t *barrier, int line)
{
    const bool acts = barrier->action != NULL;
    const bool last = host_call(OP_BARRIER_WAIT, barrier, NULL, acts, NULL, line) != 0;
    if (last && acts) {
        barrier->action(barrier->water);
        host_call(OP_BARRIER_OPEN, barrier, NULL, 0, NULL, line);
    }
    return last;
}

void strategy_start(void *(*body)(void *), void *argument, int line)
{
    struct start_routine routine = { body, argument };
    host_call(OP_THREAD_CREATE, &routine, NULL, 0, NULL, line);
}
