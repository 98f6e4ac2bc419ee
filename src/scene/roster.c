/* Who is where: a seat per thread, and doubly linked lists through the seats. */
#include "base/memory.h"
#include "scene/state.h"

struct seat *seat_linked(const struct scene *scene, uint16_t link)
{
    return link ? &scene->seats[link - 1] : NULL;
}

struct seat *seat_find(const struct scene *scene, struct actor actor)
{
    if (actor.seat >= scene->seat_count)
        return NULL;
    struct seat *seat = &scene->seats[actor.seat];
    return seat->taken && actor_same(seat->thread.actor, actor) ? seat : NULL;
}

static void list_append(struct scene *scene, struct list *list, enum chain chain, struct seat *seat)
{
    uint16_t link = (uint16_t)(seat->thread.actor.seat + 1);
    seat->links[chain].previous = list->last;
    seat->links[chain].next = 0;
    *(list->last ? &scene->seats[list->last - 1].links[chain].next : &list->first) = link;
    list->last = link;
    list->count++;
}

static void list_remove(struct scene *scene, struct list *list, enum chain chain, struct seat *seat)
{
    uint16_t previous = seat->links[chain].previous;
    uint16_t next = seat->links[chain].next;
    *(previous ? &scene->seats[previous - 1].links[chain].next : &list->first) = next;
    *(next ? &scene->seats[next - 1].links[chain].previous : &list->last) = previous;
    list->count--;
}

size_t list_read(const struct scene *scene, struct list list, enum chain chain, struct actor *out,
                 size_t most)
{
    const struct seat *seat = seat_linked(scene, list.first);
    for (size_t i = 0; seat && i < most; i++) {
        out[i] = seat->thread.actor;
        seat = seat_linked(scene, seat->links[chain].next);
    }
    return list.count;
}

static struct list *place_list(struct scene *scene, const struct scene_thread *thread)
{
    if (thread->actor.element == NO_ELEMENT)
        return &scene->started;
    return &scene->places[thread->actor.element][thread->place];
}

static void set_line(struct scene *scene, struct seat *seat, int line)
{
    if (line == seat->thread.line)
        return;
    if (seat->thread.line > 0)
        list_remove(scene, &scene->source_lines[seat->thread.line], BY_LINE, seat);
    seat->thread.line = line;
    if (line <= 0)
        return;
    scene->source_lines = memory_reserve(scene->source_lines, &scene->source_capacity,
                                         (size_t)line + 1, sizeof *scene->source_lines);
    list_append(scene, &scene->source_lines[line], BY_LINE, seat);
}

void seat_open(struct scene *scene, struct actor actor)
{
    if (actor.seat >= scene->seat_count) {
        scene->seat_count = (size_t)actor.seat + 1;
        scene->seats = memory_reserve(scene->seats, &scene->seat_capacity, scene->seat_count,
                                      sizeof *scene->seats);
    }
    struct seat *seat = &scene->seats[actor.seat];
    *seat = (struct seat){
        .thread = { .actor = actor, .part = NO_PART, .arrived = scene->status.micros },
        .taken = true,
        .closer = actor.element == NO_ELEMENT && scene->status.closed,
        .lock = NO_PART,
    };
    list_append(scene, place_list(scene, &seat->thread), BY_PLACE, seat);
    list_append(scene, &scene->running, BY_AGE, seat);
    if (actor.element != NO_ELEMENT)
        list_append(scene, &scene->unreleased[actor.element], BY_WAIT, seat);
}

void seat_enqueue(struct scene *scene, struct seat *seat)
{
    if (seat->ticket || seat->thread.place != PLACE_WAITING)
        return;
    struct list *queue = &scene->queues[seat->thread.actor.element];
    seat->ticket = queue->last ? seat_linked(scene, queue->last)->ticket + 1 : 1;
    list_append(scene, queue, BY_QUEUE, seat);
}

void seat_dequeue(struct scene *scene, struct seat *seat)
{
    if (seat->ticket)
        list_remove(scene, &scene->queues[seat->thread.actor.element], BY_QUEUE, seat);
    seat->ticket = 0;
}

void seat_move(struct scene *scene, struct seat *seat, enum place place)
{
    struct scene_thread *thread = &seat->thread;
    if (thread->actor.element == NO_ELEMENT || place <= thread->place)
        return;
    seat_dequeue(scene, seat);
    if (thread->place < PLACE_BONDING && place >= PLACE_BONDING)
        list_remove(scene, &scene->unreleased[thread->actor.element], BY_WAIT, seat);
    list_remove(scene, place_list(scene, thread), BY_PLACE, seat);
    thread->place = place;
    list_append(scene, place_list(scene, thread), BY_PLACE, seat);
}

void seat_sleep(struct scene *scene, struct seat *seat)
{
    struct part *part = part_find(scene, seat->thread.part);
    seat->thread.asleep = true;
    if (part) {
        seat->round = part->round;
        list_append(scene, &part->sleepers, BY_SLEEP, seat);
    }
}

void seat_rouse(struct scene *scene, struct seat *seat)
{
    struct part *part = part_find(scene, seat->thread.part);
    if (part && seat->thread.asleep)
        list_remove(scene, &part->sleepers, BY_SLEEP, seat);
    seat->thread.asleep = false;
}

void seat_stand(struct scene *scene, struct seat *seat, const struct event *event)
{
    seat_rouse(scene, seat);
    seat->thread.op = event->op;
    seat->thread.part = part_find(scene, event->part) ? event->part : NO_PART;
    seat->thread.object = event->text;
    set_line(scene, seat, event->line);
}

void seat_leave(struct scene *scene, struct seat *seat)
{
    if (seat->thread.left)
        return;
    seat_stand(scene, seat, &(struct event){ .op = OP_NONE, .part = NO_PART });
    seat->thread.left = true;
    seat->thread.woken = false;
    list_remove(scene, &scene->running, BY_AGE, seat);
}

void seat_close(struct scene *scene, struct seat *seat)
{
    seat_leave(scene, seat);
    seat_move(scene, seat, PLACE_BONDED);
    list_remove(scene, place_list(scene, &seat->thread), BY_PLACE, seat);
    seat->taken = false;
    while (scene->seat_count && !scene->seats[scene->seat_count - 1].taken)
        scene->seat_count--;
}

const struct scene_thread *scene_thread(const struct scene *scene, struct actor actor)
{
    const struct seat *seat = seat_find(scene, actor);
    return seat ? &seat->thread : NULL;
}

size_t scene_atoms(const struct scene *scene, int element, enum place place, struct actor *out,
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
    const struct seat *seat = seat_find(scene, after);
    uint16_t link = seat && !seat->thread.left ? seat->links[BY_AGE].next : 0;
    seat = seat_linked(scene, link ? link : scene->running.first);
    return seat ? seat->thread.actor : (struct actor){ .element = NO_ELEMENT };
}
