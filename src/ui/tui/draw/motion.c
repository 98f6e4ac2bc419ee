#include "ui/tui/draw/motion.h"

#include <math.h>

#include "base/duration.h"

enum { TRANSITION_TIME = 320 * MILLISECOND, FLIGHT_TIME = 450 * MILLISECOND };

void motion_begin(struct motion *motion, struct point size, int64_t now)
{
    motion->fresh = !point_same(size, motion->size);
    int kept = 0;
    for (int i = 0; i < motion->count && !motion->fresh; i++) {
        if (motion->transitions[i].seen) {
            motion->transitions[kept] = motion->transitions[i];
            motion->transitions[kept++].seen = false;
        }
    }
    motion->count = kept;
    kept = 0;
    for (int i = 0; i < motion->flight_count && !motion->fresh; i++)
        if (now - motion->flights[i].start < FLIGHT_TIME)
            motion->flights[kept++] = motion->flights[i];
    motion->flight_count = kept;
    motion->size = size;
    motion->now = now;
    motion->moving = false;
}

/* Fast at first, so that an atom answers a key at once, then settling. */
static struct point position(const struct transition *transition, int64_t now)
{
    const double left = fmax(0, 1 - (double)(now - transition->start) / TRANSITION_TIME);
    return (struct point){
        transition->to.x + (int)lround((transition->from.x - transition->to.x) * left * left),
        transition->to.y + (int)lround((transition->from.y - transition->to.y) * left * left)
    };
}

struct point motion_place(struct motion *motion, struct actor actor, struct point target,
                          struct point entry)
{
    int index = 0;
    while (index < motion->count && !actor_same(motion->transitions[index].actor, actor))
        index++;
    if (index == MAX_TRANSITIONS)
        return target;

    struct transition *transition = &motion->transitions[index];
    if (index == motion->count) {
        motion->count++;
        *transition =
            (struct transition){ actor, motion->fresh ? target : entry, target, motion->now, true };
    } else if (!point_same(transition->to, target)) {
        *transition = (struct transition){ actor, position(transition, motion->now), target,
                                           motion->now, true };
    }
    transition->seen = true;
    const struct point at = position(transition, motion->now);
    motion->moving |= !point_same(at, target);
    return at;
}

bool motion_find(const struct motion *motion, struct actor actor, struct point *at)
{
    for (int i = 0; i < motion->count; i++) {
        if (actor_same(motion->transitions[i].actor, actor)) {
            *at = position(&motion->transitions[i], motion->now);
            return true;
        }
    }
    return false;
}

void motion_launch(struct motion *motion, struct actor from, int station, struct actor sleeper)
{
    struct flight flight = { .station = station, .sleeper = sleeper, .start = motion->now };
    if (motion->flight_count < MAX_FLIGHTS && motion_find(motion, from, &flight.from))
        motion->flights[motion->flight_count++] = flight;
}

/* At an even pace, so that the eye can follow it. */
struct point motion_fly(struct motion *motion, const struct flight *flight, struct point to)
{
    const double done = (double)(motion->now - flight->start) / FLIGHT_TIME;
    motion->moving = true;
    return (struct point){ flight->from.x + (int)lround((to.x - flight->from.x) * done),
                           flight->from.y + (int)lround((to.y - flight->from.y) * done) };
}

int motion_flights_to(const struct motion *motion, int station)
{
    int count = 0;
    for (int i = 0; i < motion->flight_count; i++)
        count += motion->flights[i].station == station;
    return count;
}
