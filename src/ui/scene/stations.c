/* At which station each thread stands. That follows from its call and what it holds. */
#include "model/events/scaffold.h"
#include "ui/scene/state.h"

static int lane_of(struct actor actor)
{
    return actor.element == NO_ELEMENT ? BACKGROUND_LANE : actor.element;
}

static struct list *list_of(struct scene *scene, const struct slot *slot)
{
    return &scene->standing[slot->spot.station][slot->spot.side][lane_of(slot->thread.actor)];
}

void station_leave(struct scene *scene, struct slot *slot)
{
    if (slot->spot.station != NO_STATION)
        list_remove(scene, list_of(scene, slot), BY_STATION, slot);
    slot->spot.station = NO_STATION;
}

static bool can_wait_in(enum op op)
{
    return op == OP_SEM_WAIT || op == OP_LOCK || op == OP_RDLOCK || op == OP_WRLOCK ||
           op == OP_RELOCK || op == OP_COND_WAIT || op == OP_BARRIER_WAIT || op == OP_THREAD_JOIN ||
           op_tries(op);
}

/* The station of a lock that the thread holds, the latest if it has several; or NO_STATION. */
static int lock_held(const struct scene *scene, const struct slot *slot)
{
    int held = NO_PART;
    for (int i = 0; i < (int)scene->part_count && (held == NO_PART || held != slot->lock); i++)
        if (scene->parts[i].shown.role == PART_LOCK &&
            part_held_by(&scene->parts[i], slot->thread.actor))
            held = i;
    return design_station_of(&scene->design, held);
}

bool came_through_gate(const struct scene *scene, struct actor atom)
{
    for (int i = 0; i < scene->design.count && atom.element != NO_ELEMENT; i++) {
        const struct station *station = &scene->design.stations[i];
        const struct tracked_part *part = part_find(scene, station->part);
        if (station->kind == STATION_SEMAPHORE && station_element(station) == atom.element &&
            part && part->shown.size == scene_molecule(scene)->need[0][atom.element] &&
            part_held_by(part, atom))
            return true;
    }
    return false;
}

static void meet(struct scene *scene, struct slot *slot, int station)
{
    struct design *design = &scene->design;
    const bool condition = design->stations[station].kind == STATION_CONDITION;
    design_meet(design, station, lane_of(slot->thread.actor), slot->furthest,
                condition ? lock_held(scene, slot) : NO_STATION);
    if (!condition && design_rank(design, station) > design_rank(design, slot->furthest))
        slot->furthest = station;
}

static int station_of_call(struct scene *scene, const struct scene_thread *thread)
{
    const int station = design_station_of(&scene->design, thread->part);
    if (station != NO_STATION)
        return station;
    return design_unnamed(&scene->design,
                          thread->op == OP_COND_WAIT ? STATION_CONDITION : STATION_UNNAMED,
                          thread->line, thread->object);
}

static void follow_call(struct scene *scene, struct slot *slot, const struct event *event)
{
    slot->awaited = NO_STATION;
    const enum scaffold scaffold = scaffold_of(event);
    slot->hidden |= scaffold == SCAFFOLD_SET_UP;
    if (scaffold == SCAFFOLD_SET_UP && event->op == OP_SEM_WAIT)
        scene->awaits_main = true;
    /* Until main() has set up, its variables are no parts, and would get second stations. */
    scene->awaits_main &= !scene->part_count && slot->thread.actor.element == NO_ELEMENT;
    if (!can_wait_in(event->op) || scaffold || scene->awaits_main)
        return;
    const int station = station_of_call(scene, &slot->thread);
    meet(scene, slot, station);
    if (event->op == OP_BARRIER_WAIT && event->kind == EVENT_NEXT)
        scene->design.stations[station].ungated |= !came_through_gate(scene, slot->thread.actor);

    const struct tracked_part *part = part_find(scene, event->part);
    if (part && event->op == OP_BARRIER_WAIT && event->kind == EVENT_CALL)
        slot->round = part->round - 1;
    if (event->kind != EVENT_CALL)
        slot->awaited = station;
    if (event->kind == EVENT_CALL ? !event->value || event->op == OP_RELOCK
                                  : event->kind == EVENT_WAIT && event->op == OP_BARRIER_WAIT)
        slot->passed = station;
}

/* Outside the next station that its lane is known to come to. */
static struct spot spot_ahead(const struct design *design, const struct slot *slot)
{
    for (int rank = design_rank(design, slot->passed) + 1; rank < design->count; rank++) {
        const struct station *station = &design->stations[design->order[rank]];
        if (station->kind == STATION_BOND || slot->thread.op == OP_BOND_BEGIN)
            break;
        if (station->kind != STATION_CONDITION && station->kind != STATION_RETURNED &&
            station->lanes & 1U << lane_of(slot->thread.actor))
            return (struct spot){ design->order[rank], SIDE_OUTSIDE };
    }
    return (struct spot){ BOND_STATION, SIDE_OUTSIDE };
}

/* For a thread that sleeps in a call or stands before one. NO_STATION if that does not move it. */
static struct spot spot_of_wait(const struct design *design, const struct slot *slot)
{
    const struct station *station = &design->stations[slot->awaited];
    const bool begun = slot->thread.asleep || slot->thread.woken;
    if (station->kind == STATION_CONDITION) {
        if (slot->thread.woken && station->lock != NO_STATION)
            return (struct spot){ station->lock, SIDE_OUTSIDE };
        return (struct spot){ begun ? slot->awaited : NO_STATION, SIDE_INSIDE };
    }
    if (station->kind == STATION_BARRIER && begun)
        return (struct spot){ slot->thread.asleep ? slot->awaited : NO_STATION, SIDE_INSIDE };
    if (station->kind == STATION_BARRIER && slot->passed == BOND_STATION)
        return (struct spot){ BOND_STATION, SIDE_INSIDE };
    return (struct spot){ slot->awaited, SIDE_OUTSIDE };
}

/* Those whom a barrier has let go stay in it only until it begins to count again. */
static bool lingers_in(const struct scene *scene, const struct station *station,
                       const struct slot *slot)
{
    const struct tracked_part *barrier = part_find(scene, station->part);
    if (station->kind != STATION_BARRIER || !barrier)
        return false;
    const struct slot *latest = slot_linked(scene, barrier->sleepers.last);
    return barrier->round == slot->round + 1 && !(latest && latest->round == barrier->round);
}

static struct spot spot_of(struct scene *scene, struct slot *slot)
{
    struct design *design = &scene->design;
    const struct scene_thread *thread = &slot->thread;
    if (thread->left && thread->place < PLACE_BONDING) {
        const int returned = design_unnamed(design, STATION_RETURNED, 0, NULL);
        meet(scene, slot, returned);
        return (struct spot){ returned, SIDE_OUTSIDE };
    }
    if (thread->left || thread->op == OP_BOND_END)
        return (struct spot){ BOND_STATION, SIDE_INSIDE };
    if (slot->awaited != NO_STATION && spot_of_wait(design, slot).station != NO_STATION)
        return spot_of_wait(design, slot);

    if (slot->passed == NO_STATION && thread->place < PLACE_BONDING)
        return spot_ahead(design, slot);
    const struct station *passed =
        &design->stations[slot->passed == NO_STATION ? BOND_STATION : slot->passed];
    if (lingers_in(scene, passed, slot))
        return (struct spot){ slot->passed, SIDE_INSIDE };
    const bool in_room = passed->kind == STATION_LOCK || passed->kind == STATION_BOND;
    const int lock = in_room ? lock_held(scene, slot) : NO_STATION;
    if (lock != NO_STATION)
        return (struct spot){ lock, SIDE_INSIDE };
    if (thread->place >= PLACE_BONDING || slot->passed == BOND_STATION)
        return (struct spot){ BOND_STATION, SIDE_INSIDE };
    return spot_ahead(design, slot);
}

static void relocate(struct scene *scene, struct slot *slot)
{
    if (!slot)
        return;
    if (slot->hidden) {
        station_leave(scene, slot);
        return;
    }
    const struct spot spot = spot_of(scene, slot);
    if (spot.station == slot->spot.station && spot.side == slot->spot.side)
        return;
    station_leave(scene, slot);
    slot->spot = spot;
    slot->since = ++scene->moves;
    list_append(scene, list_of(scene, slot), BY_STATION, slot);
}

/* One thread's call can put others out: of a barrier, or of a lock that it frees for them. */
static void relocate_inside(struct scene *scene, const struct event *event)
{
    const bool frees =
        event->kind == EVENT_CALL && (event->op == OP_SEM_POST || event->op == OP_UNLOCK);
    const bool counts =
        (event->kind == EVENT_CALL || event->kind == EVENT_WAIT) && event->op == OP_BARRIER_WAIT;
    const int station =
        frees || counts ? design_station_of(&scene->design, event->part) : NO_STATION;
    for (int lane = 0; station != NO_STATION && lane < LANES; lane++) {
        for (uint16_t link = scene->standing[station][SIDE_INSIDE][lane].first; link;) {
            struct slot *slot = slot_linked(scene, link);
            link = slot->links[BY_STATION].next;
            relocate(scene, slot);
        }
    }
}

static void note_effects(struct scene *scene, const struct event *event)
{
    struct effects *effects = &scene->effects;
    if (event->kind == EVENT_WAKE && effects->wake_count < WAKES_KEPT &&
        !actor_same(event->thread, event->atom))
        effects->woken[effects->wake_count++] = event->atom;
    if (event->kind != EVENT_CALL || event->op != OP_SEM_POST || event->value)
        return;
    const int station = design_station_of(&scene->design, event->part);
    if (station != NO_STATION && scene->design.stations[station].kind == STATION_SEMAPHORE)
        effects->posted = station;
}

void stations_apply_event(struct scene *scene, const struct event *event)
{
    struct slot *thread = slot_find(scene, event->thread), *atom = slot_find(scene, event->atom);
    struct slot *caller = event->kind == EVENT_CALL ? thread : atom;
    const struct tracked_part *part = part_find(scene, event->part);
    if (event->kind == EVENT_PART && part) {
        design_declare(&scene->design, event);
    } else if (event->kind == EVENT_VALUE) {
        if (thread && part && role_is_counter(part->shown.role))
            design_count_under(&scene->design, event->part, lock_held(scene, thread));
        return;
    } else if (event->kind == EVENT_BOND_BEGIN && thread) {
        meet(scene, thread, BOND_STATION);
        thread->passed = BOND_STATION;
    } else if (caller && (event->kind == EVENT_NEXT || event->kind == EVENT_CALL ||
                          event->kind == EVENT_WAIT)) {
        follow_call(scene, caller, event);
    }
    note_effects(scene, event);
    relocate_inside(scene, event);
    relocate(scene, atom);
    if (thread != atom)
        relocate(scene, thread);
    /* Where a thread is in mid-step is never on show. The bond can show a stray thread with no
     * queue, so a settled design is not widened for one. */
    if (event->kind == EVENT_NEXT && atom && !atom->hidden && atom->spot.side == SIDE_OUTSIDE &&
        !(scene->design.settled && atom->spot.station == BOND_STATION))
        scene->design.stations[atom->spot.station].approached = true;
}

size_t scene_standing(const struct scene *scene, int station, enum spot_side side, unsigned lanes,
                      struct actor *out, size_t most)
{
    const struct slot *next[LANES] = { 0 };
    size_t total = 0;
    for (int lane = 0; lane < LANES; lane++) {
        if (lanes & 1U << lane) {
            next[lane] = slot_linked(scene, scene->standing[station][side][lane].first);
            total += scene->standing[station][side][lane].count;
        }
    }
    for (size_t i = 0; i < most; i++) {
        const struct slot **oldest = NULL;
        for (int lane = 0; lane < LANES; lane++)
            if (next[lane] && (!oldest || next[lane]->since < (*oldest)->since))
                oldest = &next[lane];
        if (!oldest)
            break;
        out[i] = (*oldest)->thread.actor;
        *oldest = slot_linked(scene, (*oldest)->links[BY_STATION].next);
    }
    return total;
}

struct spot scene_spot(const struct scene *scene, struct actor actor)
{
    const struct slot *slot = slot_find(scene, actor);
    return slot ? slot->spot : (struct spot){ NO_STATION, SIDE_OUTSIDE };
}

bool scene_holds_permit(const struct scene *scene, struct actor actor)
{
    for (size_t i = 0; i < scene->part_count; i++)
        if (scene->parts[i].shown.role != PART_LOCK && part_held_by(&scene->parts[i], actor))
            return true;
    return false;
}

const struct effects *scene_effects(const struct scene *scene)
{
    return &scene->effects;
}
