#include "engine/run/arrivals.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

/* How far a schedule may reach into an endless stream for an element that it may not hold. */
enum { LOOK_AHEAD = 100000 };

static bool draw(struct arrivals *arrivals)
{
    struct arrival arrival;
    if (!arrivals->cursor.scenario || !arrival_cursor_next(&arrivals->cursor, &arrival))
        return false;
    const size_t end = arrivals->first + arrivals->count++;
    arrivals->drawn = memory_reserve(arrivals->drawn, &arrivals->capacity, end + 1, sizeof arrival);
    arrivals->drawn[end] = arrival;
    return true;
}

struct arrivals arrivals_start(const struct scenario *scenario)
{
    struct arrivals arrivals = { .cursor = arrival_cursor_start(scenario) };
    draw(&arrivals);
    return arrivals;
}

void arrivals_stop(struct arrivals *arrivals)
{
    free(arrivals->drawn);
    *arrivals = (struct arrivals){ .drawn = NULL };
}

const struct arrival *arrivals_next(const struct arrivals *arrivals)
{
    return arrivals->count ? &arrivals->drawn[arrivals->first] : NULL;
}

const struct arrival *arrivals_next_of(struct arrivals *arrivals, int element)
{
    for (size_t i = 0; i < arrivals->count || (i < LOOK_AHEAD && draw(arrivals)); i++)
        if (arrivals->drawn[arrivals->first + i].element == element)
            return &arrivals->drawn[arrivals->first + i];
    return NULL;
}

int64_t arrivals_due(const struct arrivals *arrivals, const struct arrival *arrival,
                     const struct delays *delays)
{
    if (arrival->first && arrival->batch->after != USUAL_GAP)
        return arrivals->latest + arrival->batch->after;
    if (arrivals->taken == 0)
        return 0;
    const uint64_t jitter =
        random_draw(arrivals->cursor.scenario->seed, DRAW_GAP, arrivals->taken) %
        (uint64_t)(delays->jitter + 1);
    return arrivals->latest + delays->arrival + (int64_t)jitter;
}

void arrivals_take(struct arrivals *arrivals, const struct arrival *arrival, int64_t now)
{
    arrivals->taken++;
    arrivals->latest = now;
    if (!arrival)
        return;
    struct arrival *front = &arrivals->drawn[arrivals->first++];
    memmove(front + 1, front, (size_t)(arrival - front) * sizeof *front);
    if (--arrivals->count == 0) {
        arrivals->first = 0;
        draw(arrivals);
    }
}

size_t arrivals_upcoming(const struct arrivals *arrivals, uint8_t *elements, size_t most)
{
    size_t count = 0;
    for (; count < most && count < arrivals->count; count++)
        elements[count] = (uint8_t)arrivals->drawn[arrivals->first + count].element;
    struct arrival_cursor ahead = arrivals->cursor;
    for (struct arrival next; count < most && ahead.scenario && arrival_cursor_next(&ahead, &next);
         count++)
        elements[count] = (uint8_t)next.element;
    return count;
}
