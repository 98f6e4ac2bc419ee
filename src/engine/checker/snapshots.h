/* Snapshots of a world. A state is cut into pieces (the solution's memory, the ledger, and each
 * coroutine), and each distinct piece is kept once, so a snapshot is a short list of their numbers.
 */
#ifndef ENGINE_CHECKER_SNAPSHOTS_H
#define ENGINE_CHECKER_SNAPSHOTS_H

#include "engine/checker/explorer.h"
#include "engine/checker/world.h"

enum { PIECE_MEMORY, PIECE_LEDGER, PIECE_FIRST_COROUTINE };

struct store {
    struct world *world;
    struct region water, globals;
    struct table numbers;
    struct piece **pieces;
    size_t capacity, bytes;

    uint32_t *current; /* the snapshot that the world now matches... */
    size_t length;     /* ...as of the last capture or restore */

    uint64_t *scratch;
    size_t scratch_capacity;
    int *rank, *ranked;
    bool *twin;
};

void store_open(struct store *store, struct world *world, const struct explorer *explorer);
void store_close(struct store *store);

/* Bring `current` up to date with the world. Call it after every move, wanted or not. */
void store_capture(struct store *store);
void store_restore(struct store *store, const uint32_t *snapshot, size_t length);

/* The same for two states that differ only in which thread sits where. */
struct key store_key(struct store *store);

/* For world_choices(). */
const bool *store_twins(struct store *store);

size_t store_bytes(const struct store *store);

#endif
