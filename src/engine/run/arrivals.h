/* The atoms that are still to come, and when. */
#ifndef ENGINE_RUN_ARRIVALS_H
#define ENGINE_RUN_ARRIVALS_H

#include "model/scenario/arrival_cursor.h"

/* Repeated arrivals hold back while this many atoms are alive and some thread can move. */
enum { POPULATION_CAP = 64 };

struct arrivals {
    struct arrival_cursor cursor;
    struct arrival *drawn; /* from the cursor, and yet to arrive */
    size_t first, count, capacity;
    uint64_t taken;
    int64_t latest; /* when the last one arrived */
};

struct arrivals arrivals_start(const struct scenario *scenario);

/* No more will come. Frees what it holds. */
void arrivals_stop(struct arrivals *arrivals);

/* NULL if there is none. */
const struct arrival *arrivals_next(const struct arrivals *arrivals);

/* The next of this element, which a schedule may call ahead of the others; NULL if none. */
const struct arrival *arrivals_next_of(struct arrivals *arrivals, int element);

int64_t arrivals_due(const struct arrivals *arrivals, const struct arrival *arrival,
                     const struct delays *delays);

/* `arrival` has happened; NULL for an atom that was added by key. */
void arrivals_take(struct arrivals *arrivals, const struct arrival *arrival, int64_t now);

size_t arrivals_upcoming(const struct arrivals *arrivals, uint8_t *elements, size_t most);

#endif
