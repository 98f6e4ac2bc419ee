/* What the user has told a run to do. With the scenario, that is the whole run. */
#ifndef UI_SESSION_JOURNAL_H
#define UI_SESSION_JOURNAL_H

#include "engine/run/run.h"

struct journal_entry {
    struct request request;
    uint64_t times;
    uint64_t earlier; /* for REQUEST_ADD: how many atoms had arrived... */
    int64_t gap;      /* ...and how long ago the last did */
};

struct journal {
    struct journal_entry *entries;
    size_t count, capacity;
    uint64_t arrivals; /* so far, added or not */
};

struct journal_cursor {
    size_t entry;
    uint64_t done; /* of that entry's times */
};

void journal_add(struct journal *journal, struct journal_entry entry);

/* The requests in order, then NULL. The cursor starts zeroed. */
const struct request *journal_next(const struct journal *journal, struct journal_cursor *cursor);

/* A copy of the scenario in which the atoms that were added by key are arrivals. */
struct scenario *journal_arrivals(const struct journal *journal, const struct scenario *scenario);

#endif
