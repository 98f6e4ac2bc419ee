/* When each thread moves next: a heap by time, with a seeded draw to settle ties. */
#ifndef RUN_AGENDA_H
#define RUN_AGENDA_H

#include "trace/actor.h"

struct appointment {
    int64_t due;
    uint64_t draw;
    uint16_t seat;
    bool spurious; /* a wake-up for no reason, which does not keep the run from being at rest */
};

struct agenda {
    int count, spurious;
    struct appointment heap[MAX_THREADS]; /* the earliest is first */
    int place[MAX_THREADS];               /* by seat: its index plus one, or 0 */
};

bool appointment_before(const struct appointment *a, const struct appointment *b);

/* The seat must have no appointment. */
void agenda_add(struct agenda *agenda, struct appointment appointment);
void agenda_cancel(struct agenda *agenda, uint16_t seat);

/* NULL if the seat has none. */
const struct appointment *agenda_find(const struct agenda *agenda, uint16_t seat);

#endif
