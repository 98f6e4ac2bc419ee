/* Who is where: a slot per thread, and doubly linked lists through the slots. */
#include "base/memory.h"
#include "ui/scene/state.h"

struct slot *slot_linked(const struct scene *scene, uint16_t link)
{
    return link ? &scene->slots[link - 1] : NULL;
}

struct slot *slot_find(const struct scene *scene, struct actor actor)
{
    if (actor.slot >= scene->slot_count)
        return NULL;
    struct slot *slot = &scene->slots[actor.slot];
    return slot->taken && actor_same(slot->thread.actor, actor) ? slot : NULL;
}

void list_append(struct scene *scene, struct list *list, enum chain chain, struct slot *slot)
{
    uint16_t link = (uint16_t)(slot->thread.actor.slot + 1);
    slot->links[chain].previous = list->last;
    slot->links[chain].next = 0;
    *(list->last ? &scene->slots[list->last - 1].links[chain].next : &list->first) = link;
    list->last = link;
    list->count++;
}

void list_remove(struct scene *scene, struct list *list, enum chain chain, struct slot *slot)
{
    uint16_t previous = slot->links[chain].previous;
    uint16_t next = slot->links[chain].next;
    *(previous ? &scene->slots[previous - 1].links[chain].next : &list->first) = next;
    *(next ? &scene->slots[next - 1].links[chain].previous : &list->last) = previous;
    list->count--;
}

size_t list_read(const struct scene *scene, struct list list, enum chain chain, struct actor *out,
                 size_t most)
{
    const struct slot *slot = slot_linked(scene, list.first);
    for (size_t i = 0; slot && i < most; i++) {
        out[i] = slot->thread.actor;
        slot = slot_linked(scene, slot->links[chain].next);
    }
    return list.count;
}

static struct list *place_list(struct scene *scene, const struct scene_thread *thread)
{
    if (thread->actor.element == NO_ELEMENT)
        return &scene->started;
    return &scene->places[thread->actor.element][thread->place];
}

static void set_line(struct scene *scene, struct slot *slot, int line)
{
    if (line == slot->thread.line)
        return;
    if (slot->thread.line > 0)
        list_remove(scene, &scene->source_lines[slot->thread.line], BY_LINE, slot);
    slot->thread.line = line;
    if (line <= 0)
        return;
    scene->source_lines = memory_reserve(scene->source_lines, &scene->source_capacity,
                                         (size_t)line + 1, sizeof *scene->source_lines);
    list_append(scene, &scene->source_lines[line], BY_LINE, slot);
}

void slot_open(struct scene *scene, struct actor actor)
{
    if (actor.slot >= scene->slot_count) {
        scene->slot_count = (size_t)actor.slot + 1;
        scene->slots = memory_reserve(scene->slots, &scene->slot_capacity, scene->slot_count,
                                      sizeof *scene->slots);
    }
    struct slot *slot = &scene->slots[actor.slot];
    *slot = (struct slot){
        .thread = { .actor = actor, .part = NO_PART, .arrived = scene->status.micros },
        .taken = true,
        .closer = actor.element == NO_ELEMENT && scene->status.closed,
        .lock = NO_PART,
        .spot.station = NO_STATION,
        .awaited = NO_STATION,
        .passed = NO_STATION,
        .furthest = NO_STATION,
    };
    list_append(scene, place_list(scene, &slot->thread), BY_PLACE, slot);
    list_append(scene, &scene->running, BY_AGE, slot);
    if (actor.element != NO_ELEMENT)
        list_append(scene, &scene->unreleased[actor.element], BY_WAIT, slot);
}

void slot_enqueue(struct scene *scene, struct slot *slot)
{
    if (slot->ticket || slot->thread.place != PLACE_WAITING)
        return;
    struct list *queue = &scene->queues[slot->thread.actor.element];
    slot->ticket = queue->last ? slot_linked(scene, queue->last)->ticket + 1 : 1;
    list_append(scene, queue, BY_QUEUE, slot);
}

void slot_dequeue(struct scene *scene, struct slot *slot)
{
    if (slot->ticket)
        list_remove(scene, &scene->queues[slot->thread.actor.element], BY_QUEUE, slot);
    slot->ticket = 0;
}

void slot_move(struct scene *scene, struct slot *slot, enum atom_place place)
{
    struct scene_thread *thread = &slot->thread;
    if (thread->actor.element == NO_ELEMENT || place <= thread->place)
        return;
    slot_dequeue(scene, slot);
    if (thread->place < PLACE_BONDING && place >= PLACE_BONDING)
        list_remove(scene, &scene->unreleased[thread->actor.element], BY_WAIT, slot);
    list_remove(scene, place_list(scene, thread), BY_PLACE, slot);
    thread->place = place;
    list_append(scene, place_list(scene, thread), BY_PLACE, slot);
}

void slot_sleep(struct scene *scene, struct slot *slot)
{
    struct tracked_part *part = part_find(scene, slot->thread.part);
    slot->thread.asleep = true;
    slot->awaits_turn = part && part->shown.role == PART_LOCK && part->shown.value > 0;
    if (part) {
        slot->round = part->round;
        list_append(scene, &part->sleepers, BY_SLEEP, slot);
    }
}

void slot_wake(struct scene *scene, struct slot *slot)
{
    struct tracked_part *part = part_find(scene, slot->thread.part);
    if (part && slot->thread.asleep)
        list_remove(scene, &part->sleepers, BY_SLEEP, slot);
    slot->thread.asleep = false;
}

void slot_set_call(struct scene *scene, struct slot *slot, const struct event *event)
{
    slot_wake(scene, slot);
    slot->thread.op = event->op;
    slot->thread.more_permits = event->more_permits;
    slot->thread.part = part_find(scene, event->part) ? event->part : NO_PART;
    slot->thread.object = event->text;
    set_line(scene, slot, event->line);
}

void slot_leave(struct scene *scene, struct slot *slot)
{
    if (slot->thread.left)
        return;
    slot_set_call(scene, slot, &(struct event){ .op = OP_NONE, .part = NO_PART });
    slot->thread.left = true;
    slot->thread.woken = false;
    list_remove(scene, &scene->running, BY_AGE, slot);
}

void slot_close(struct scene *scene, struct slot *slot)
{
    slot_leave(scene, slot);
    slot_move(scene, slot, PLACE_BONDED);
    list_remove(scene, place_list(scene, &slot->thread), BY_PLACE, slot);
    station_leave(scene, slot);
    slot->taken = false;
    while (scene->slot_count && !scene->slots[scene->slot_count - 1].taken)
        scene->slot_count--;
}

const struct scene_thread *scene_thread(const struct scene *scene, struct actor actor)
{
    const struct slot *slot = slot_find(scene, actor);
    return slot ? &slot->thread : NULL;
}

const struct scene_thread *scene_namesake(const struct scene *scene, struct actor actor)
{
    const struct scene_thread *thread = scene_thread(scene, actor);
    for (actor.slot = 0; !thread && actor.slot < scene->slot_count; actor.slot++)
        thread = scene_thread(scene, actor);
    return thread;
}

size_t scene_atoms(const struct scene *scene, int element, enum atom_place place, struct actor *out,
                   size_t most)
{
    return list_read(scene, scene->places[element][place], BY_PLACE, out, most);
}

size_t scene_started(const struct scene *scene, struct actor *out, size_t most)
{
    return list_read(scene, scene->started, BY_PLACE, out, most);
}

size_t scene_threads_at(const struct scene *scene, int line, struct actor *out, size_t most)
{
    if (line <= 0 || (size_t)line >= scene->source_capacity)
        return 0;
    return list_read(scene, scene->source_lines[line], BY_LINE, out, most);
}

struct actor scene_next_thread(const struct scene *scene, struct actor after)
{
    const struct slot *slot = slot_find(scene, after);
    uint16_t link = slot && !slot->thread.left ? slot->links[BY_AGE].next : 0;
    slot = slot_linked(scene, link ? link : scene->running.first);
    return slot ? slot->thread.actor : (struct actor){ .element = NO_ELEMENT };
}
