/* When a search cannot finish: what takes so many values that it is likely to have no bound. */
#ifndef ENGINE_CHECKER_GROWTH_H
#define ENGINE_CHECKER_GROWTH_H

#include "engine/checker/snapshots.h"

enum growth_kind {
    GROWTH_NONE,
    GROWTH_GLOBAL,
    GROWTH_LOCAL,
    GROWTH_IN_HEAP,
    GROWTH_STACK_SIZE,
    GROWTH_HEAP_SIZE,
};

struct growth {
    enum growth_kind kind;
    const struct site *site; /* of a local */
    size_t offset;           /* in the globals, the stack or the arena */
};

struct growth growth_find(const struct snapshots *snapshots);

/* The slot of a thread that has the growing local in this snapshot, or -1; 0 for any other kind. */
int growth_slot(struct growth growth, const struct snapshots *snapshots, const uint32_t *snapshot,
                size_t length);

/* A clause, such as "n keeps growing (line 5)". The execution must have come to that snapshot with
 * its arenas' `notes_frames` set. */
void growth_describe(struct growth growth, struct execution *exec, int slot, char *text,
                     size_t size);

#endif
