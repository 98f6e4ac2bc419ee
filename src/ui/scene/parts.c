/* The solution's shared state: each part's value, and who took it and gave it back. */
#include <string.h>

#include "base/memory.h"
#include "ui/scene/state.h"

struct tracked_part *part_find(const struct scene *scene, int part)
{
    if (part < 0 || (size_t)part >= scene->part_count || !scene->parts[part].shown.name)
        return NULL;
    return &scene->parts[part];
}

int part_count_role(const struct scene *scene, enum part_role role)
{
    int count = 0;
    for (size_t i = 0; i < scene->part_count; i++)
        count += scene->parts[i].shown.name && scene->parts[i].shown.role == role;
    return count;
}

static size_t holder_index(const struct tracked_part *part, struct actor actor)
{
    size_t i = 0;
    while (i < part->holder_count && !actor_same(part->holders[i], actor))
        i++;
    return i;
}

bool part_held_by(const struct tracked_part *part, struct actor actor)
{
    return holder_index(part, actor) < part->holder_count;
}

/* Whether the thread has tripped a barrier whose sleepers are not yet woken. A free run reports no
 * wake-ups, so there the answer is always no; such a run is known by leaving `order` unchecked. */
bool runs_barrier_action(const struct scene *scene, struct actor thread)
{
    if (!(validator_config(scene->validator)->checked & RULE_BIT(RULE_ORDER)))
        return false;
    for (size_t i = 0; i < scene->part_count; i++) {
        const struct tracked_part *part = &scene->parts[i];
        const struct slot *oldest = slot_linked(scene, part->sleepers.first);
        if (oldest && oldest->round != part->round && actor_same(part->taker, thread))
            return true;
    }
    return false;
}

static void declare(struct scene *scene, const struct event *event)
{
    if (event->part < 0)
        return;
    if ((size_t)event->part >= scene->part_count)
        scene->part_count = (size_t)event->part + 1;
    scene->parts = memory_reserve(scene->parts, &scene->part_capacity, scene->part_count,
                                  sizeof *scene->parts);
    scene->parts[event->part].shown = (struct scene_part){
        .name = event->text,
        .role = event->role,
        .element = event->atom.element,
        .value = event->role == PART_BARRIER ? 0 : event->value,
        .initial = event->value,
        .size = event->value,
    };
    scene->parts[event->part].began_empty = event->role != PART_LOCK && !event->value;
}

/* An atom that lengthens a queue joins its back; whoever shortens it takes from the front. */
static void follow_queue(struct scene *scene, struct slot *caller, int element, int length)
{
    const struct list *queue = &scene->queues[element];
    if (caller->thread.actor.element == element && length > queue->count)
        slot_enqueue(scene, caller);
    while (queue->count > 0 && queue->count > length) {
        struct slot *front = slot_linked(scene, queue->first);
        slot_dequeue(scene, front);
        if (!caller->closer)
            slot_move(scene, front, PLACE_ADMITTED);
    }
}

static void set_value(struct scene *scene, struct tracked_part *part, const struct event *event)
{
    struct scene_part *shown = &part->shown;
    struct slot *slot = slot_find(scene, event->thread);
    bool admits = (shown->role == PART_TICKETS && event->value < shown->value) ||
                  (shown->role == PART_INSIDE && event->value > shown->value);
    if (slot && admits && (shown->element == NO_ELEMENT || shown->element == event->thread.element))
        slot_move(scene, slot, PLACE_ADMITTED);
    if (slot && shown->role == PART_QUEUE && shown->element != NO_ELEMENT)
        follow_queue(scene, slot, shown->element, event->value);

    shown->value = event->value;
    if (shown->role != PART_BARRIER && shown->value > shown->size)
        shown->size = shown->value;
}

static void take(struct scene *scene, struct tracked_part *part, struct actor thread)
{
    struct slot *slot = slot_find(scene, thread);
    part->taker = thread;
    part->taken = part->offered;
    part->offered = (struct permit){ 0 };

    if (part->shown.role == PART_LOCK) {
        part->depth = part_held_by(part, thread) ? part->depth + 1 : 0;
        part->holders[0] = thread;
        part->holder_count = 1;
        if (slot)
            slot->lock = (int)(part - scene->parts);
    } else {
        if (!part->began_empty && part->holder_count < ARRAY_LEN(part->holders))
            part->holders[part->holder_count++] = thread;
        if (slot && part->shown.role == PART_GATE)
            slot_move(scene, slot, PLACE_ADMITTED);
    }
}

static enum post_timing timing_of(const struct scene *scene, struct actor giver)
{
    const struct slot *slot = slot_find(scene, giver);
    const struct group *forming = forming_group(scene);
    if (!slot || giver.element == NO_ELEMENT)
        return IN_TIME;
    if (slot->thread.place < PLACE_BONDING)
        return BEFORE_BONDING;
    if (!forming || forming->number != slot->thread.group)
        return IN_TIME;
    return slot->gathered ? AFTER_OWN_BOND : BEFORE_WHOLE;
}

static void drop_holder(struct tracked_part *part, size_t index)
{
    part->holder_count--;
    memmove(&part->holders[index], &part->holders[index + 1],
            (part->holder_count - index) * sizeof *part->holders);
}

/* Permits are alike, so one that is posted for another thread counts as the oldest that is out. */
static void give(struct scene *scene, struct tracked_part *part, struct actor thread)
{
    if (part->depth) {
        part->depth--;
        return;
    }
    part->offered = (struct permit){
        .giver = thread,
        .timing = part->began_empty ? IN_TIME : timing_of(scene, thread),
        .reissued = runs_barrier_action(scene, thread),
        .returned = part_held_by(part, thread),
    };
    if (part->holder_count)
        drop_holder(part, part->offered.returned ? holder_index(part, thread) : 0);
}

/* Cancelling makes no call, so no event says that the thread holds and awaits nothing now. */
void part_forget_thread(struct scene *scene, const struct slot *cancelled)
{
    const struct scene_thread *thread = &cancelled->thread;
    struct tracked_part *awaited = thread->asleep ? part_find(scene, thread->part) : NULL;
    if (awaited && awaited->shown.role == PART_BARRIER && awaited->round == cancelled->round &&
        awaited->shown.value > 0)
        awaited->shown.value--;
    for (size_t i = 0; i < scene->part_count; i++) {
        struct tracked_part *part = &scene->parts[i];
        while (part_held_by(part, thread->actor))
            drop_holder(part, holder_index(part, thread->actor));
    }
}

/* Any number of readers hold it together, and the oldest are remembered. */
static void follow_rwlock(struct tracked_part *lock, const struct event *event)
{
    if (event->value)
        return;
    if (event->op != OP_RWUNLOCK && lock->holder_count < ARRAY_LEN(lock->holders))
        lock->holders[lock->holder_count++] = event->thread;
    else if (event->op == OP_RWUNLOCK && part_held_by(lock, event->thread))
        drop_holder(lock, holder_index(lock, event->thread));
    lock->shown.value = !lock->holder_count;
}

static void apply_call(struct scene *scene, struct tracked_part *part, const struct event *event)
{
    enum { MOST_FOLLOWED = ARRAY_LEN(part->holders) };
    switch (event->op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_LOCK:
    case OP_TRYLOCK:
        for (int i = 0; !event->value && i <= event->more_permits && i < MOST_FOLLOWED; i++)
            take(scene, part, event->thread);
        break;
    case OP_RELOCK: /* holds the lock even after a timeout */
        take(scene, part, event->thread);
        break;
    case OP_SEM_POST:
    case OP_UNLOCK:
        for (int i = 0; !event->value && i <= event->more_permits && i < MOST_FOLLOWED; i++)
            give(scene, part, event->thread);
        break;
    case OP_BARRIER_WAIT:
        part->round++;
        part->taker = event->thread;
        break;
    default:
        if (op_uses_rwlock(event->op))
            follow_rwlock(part, event);
    }
}

static void note_gathering(struct scene *scene, const struct tracked_part *part,
                           const struct event *event)
{
    struct slot *slot = slot_find(scene, event->atom);
    if (slot && event->op == OP_BARRIER_WAIT && part->shown.size == scene_molecule(scene)->size)
        slot->gathered |= slot->thread.place < PLACE_BONDING;
}

void part_apply_event(struct scene *scene, const struct event *event)
{
    struct tracked_part *part = part_find(scene, event->part);
    if (event->kind == EVENT_PART) {
        declare(scene, event);
    } else if (event->kind == EVENT_WAIT && event->op == OP_COND_WAIT) {
        const struct slot *slot = slot_find(scene, event->atom);
        struct tracked_part *lock = slot ? part_find(scene, slot->lock) : NULL;
        if (lock && part_held_by(lock, event->atom))
            give(scene, lock, event->atom);
    } else if (part && event->kind == EVENT_NEXT) {
        note_gathering(scene, part, event);
    } else if (part && event->kind == EVENT_VALUE) {
        set_value(scene, part, event);
    } else if (part && event->kind == EVENT_CALL) {
        apply_call(scene, part, event);
    }
}

int scene_part_count(const struct scene *scene)
{
    return (int)scene->part_count;
}

const struct scene_part *scene_part(const struct scene *scene, int part)
{
    const struct tracked_part *found = part_find(scene, part);
    return found ? &found->shown : NULL;
}

size_t scene_sleepers(const struct scene *scene, int part, struct actor *out, size_t most)
{
    const struct tracked_part *found = part_find(scene, part);
    return found ? list_read(scene, found->sleepers, BY_SLEEP, out, most) : 0;
}

size_t scene_holders(const struct scene *scene, int part, struct actor *out, size_t most)
{
    const struct tracked_part *found = part_find(scene, part);
    if (!found)
        return 0;
    for (size_t i = 0; i < most && i < found->holder_count; i++)
        out[i] = found->holders[i];
    return found->holder_count;
}
