/* Learning the stations and their order. stations.c follows the threads between them. */
#include <stdio.h>
#include <string.h>

#include "ui/scene/state.h"

int station_element(const struct station *station)
{
    for (int element = 0; element < MAX_ELEMENTS; element++)
        if (station->lanes == 1U << element)
            return element;
    return NO_ELEMENT;
}

int design_count_kind(const struct design *design, enum station_kind kind)
{
    int count = 0;
    for (int i = 0; i < design->count; i++)
        count += design->stations[i].kind == kind;
    return count;
}

int design_rank(const struct design *design, int station)
{
    for (int rank = 0; rank < design->count; rank++)
        if (design->order[rank] == station)
            return rank;
    return -1;
}

static bool can_stack(const struct station *a, const struct station *b)
{
    return a->kind == b->kind && a->kind != STATION_LOCK && a->lanes && b->lanes &&
           !(a->lanes & b->lanes);
}

static bool has_column(const struct station *station)
{
    return station->kind != STATION_CONDITION || station->lock == NO_STATION;
}

static bool fits_column(const struct design *design, int rank, int column)
{
    const struct station *station = &design->stations[design->order[rank]];
    for (int earlier = 0; earlier < rank; earlier++) {
        const struct station *other = &design->stations[design->order[earlier]];
        if (has_column(other) &&
            (other->column == column ? !can_stack(station, other)
                                     : other->column > column && other->lanes & station->lanes))
            return false;
    }
    return true;
}

/* A station shares a column with its like for other elements, if that keeps each one's order. */
static void assign_columns(struct design *design)
{
    int columns = 0, since_bond = 0;
    for (int rank = 0; rank < design->count; rank++) {
        struct station *station = &design->stations[design->order[rank]];
        if (!has_column(station))
            continue;
        int column = since_bond;
        while (column < columns && !fits_column(design, rank, column))
            column++;
        station->column = column;
        columns += column == columns;
        if (station->kind == STATION_BOND)
            since_bond = columns;
    }
    for (int i = 0; i < design->count; i++)
        if (!has_column(&design->stations[i]))
            design->stations[i].column = design->stations[design->stations[i].lock].column;
}

/* Put a station straight after another, or first. */
static void move_after(struct design *design, int station, int before)
{
    int *order = design->order;
    const int from = design_rank(design, station);
    memmove(order + from, order + from + 1, (size_t)(design->count - from - 1) * sizeof *order);
    design->count--;
    const int to = design_rank(design, before) + 1;
    memmove(order + to + 1, order + to, (size_t)(design->count++ - to) * sizeof *order);
    order[to] = station;
}

static int first_lock(const struct design *design)
{
    for (int i = 0; i < design->count; i++)
        if (design->stations[i].kind == STATION_LOCK)
            return i;
    return NO_STATION;
}

/* Until a thread comes to it, a station stands just before the bond. */
static int add_station(struct design *design, enum station_kind kind, int part, int line,
                       const char *name)
{
    const int index = design->count++, bond = index ? design_rank(design, BOND_STATION) : 0;
    struct station *station = &design->stations[index];
    *station = (struct station){ .kind = kind, .part = part, .line = line, .lock = NO_STATION };
    snprintf(station->name, sizeof station->name, "%s", name);
    design->order[index] = index;
    move_after(design, index, bond ? design->order[bond - 1] : NO_STATION);
    return index;
}

void design_begin(struct design *design)
{
    add_station(design, STATION_BOND, NO_PART, 0, "");
    for (int part = 0; part < MAX_PARTS; part++)
        design->guards[part] = NO_STATION;
}

int design_station_of(const struct design *design, int part)
{
    for (int i = 0; part != NO_PART && i < design->count; i++)
        if (design->stations[i].part == part)
            return i;
    return NO_STATION;
}

/* Conditions and counters belong to the first lock until they are seen with another. */
void design_declare(struct design *design, const struct event *event)
{
    static const enum station_kind kinds[] = {
        [PART_GATE] = STATION_SEMAPHORE,  [PART_SEMAPHORE] = STATION_SEMAPHORE,
        [PART_LOCK] = STATION_LOCK,       [PART_CONDITION] = STATION_CONDITION,
        [PART_BARRIER] = STATION_BARRIER,
    };
    if (role_is_counter(event->role) || design_station_of(design, event->part) != NO_STATION ||
        design->count == MAX_STATIONS)
        return;
    const int index = add_station(design, kinds[event->role], event->part, 0, event->text);
    if (event->atom.element != NO_ELEMENT)
        design->stations[index].lanes = 1U << event->atom.element;
    for (int i = 0; i < design->count; i++)
        if (design->stations[i].kind == STATION_CONDITION)
            design->stations[i].lock = first_lock(design);
    for (int part = 0; part < MAX_PARTS; part++)
        design->guards[part] = first_lock(design);
    assign_columns(design);
}

int design_unnamed(struct design *design, enum station_kind kind, int line, const char *name)
{
    for (int i = 0; i < design->count; i++) {
        const struct station *station = &design->stations[i];
        if (station->part == NO_PART && station->kind == kind && station->line == line)
            return i;
    }
    if (design->count == MAX_STATIONS) /* more stations than parts, so the last is unnamed too */
        return MAX_STATIONS - 1;
    /* Each thread's object has a name of its own, as "me.go of H1". Only "go" is common. */
    char word[STATION_NAME_SIZE] = "";
    const char *owner = name ? strstr(name, " of ") : NULL;
    const char *end = owner || !name ? owner : name + strlen(name);
    const char *start = end;
    while (start != name && !strchr(".> ", start[-1]))
        start--;
    if (start != end && (start == name || start[-1] != ' '))
        snprintf(word, sizeof word, "%.*s", (int)(end - start), start);
    return add_station(design, kind, NO_PART, line, word);
}

void design_meet(struct design *design, int index, int lane, int furthest, int lock)
{
    struct station *station = &design->stations[index];
    const bool first = !station->met, new_lane = !(station->lanes & 1U << lane);
    station->met = true;
    station->lanes |= 1U << lane;
    if (first && station->kind != STATION_BOND)
        move_after(design, index, furthest);
    if (first && station->kind == STATION_CONDITION)
        station->lock = lock;
    if (first || (new_lane && !design->settled))
        assign_columns(design);
}

void design_count_under(struct design *design, int part, int lock)
{
    if (design->settled || part >= MAX_PARTS)
        return;
    design->guards[part] =
        !design->changed[part] || design->guards[part] == lock ? lock : NO_STATION;
    design->changed[part] = true;
}

const struct design *scene_design(const struct scene *scene)
{
    return &scene->design;
}

void scene_adopt_design(struct scene *scene, const struct design *design)
{
    scene->design = *design;
    scene->design.settled = true;
}
