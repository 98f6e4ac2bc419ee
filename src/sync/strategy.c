#include "sync/strategy.h"

static const struct molecule *molecule(void)
{
    return &host_current()->recipe->molecule;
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
    const struct molecule *wanted = molecule();
    for (int i = 1; i <= wanted->compositions; i++) {
        const int group = (last + i) % wanted->compositions;
        int e = 0;
        while (e < wanted->elements && waiting[e] >= wanted->need[group][e])
            e++;
        if (e == wanted->elements)
            return group;
    }
    return NO_GROUP;
}

bool can_lead(const struct atom *atom)
{
    const struct recipe *recipe = host_current()->recipe;
    return recipe->has_leader &&
           (recipe->leader_element == NO_ELEMENT || recipe->leader_element == atom->element);
}

void strategy_lead(int line)
{
    if (host_current()->recipe->has_leader)
        host_call(OP_LEAD, NULL, NULL, 0, NULL, line);
}

void barrier_init(barrier_t *barrier, int size)
{
    host_prepare(OBJECT_BARRIER, &barrier->barrier, size);
}

void barrier_action(barrier_t *barrier, void (*action)(struct water *), struct water *water)
{
    barrier->action = action;
    barrier->water = water;
}

void strategy_barrier_wait(barrier_t *barrier, int line)
{
    const bool acts = barrier->action != NULL;
    if (host_call(OP_BARRIER_WAIT, barrier, NULL, acts, NULL, line) != 0 && acts) {
        barrier->action(barrier->water);
        host_call(OP_BARRIER_OPEN, barrier, NULL, 0, NULL, line);
    }
}

void strategy_start(void *(*body)(void *), void *argument, int line)
{
    struct launch launch = { body, argument };
    host_call(OP_THREAD_CREATE, &launch, NULL, 0, NULL, line);
}
