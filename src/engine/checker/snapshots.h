/* Snapshots of an execution. A state is cut into pieces (the solution's memory, the aux_state, and
 * each coroutine). Each distinct piece is kept once, so a snapshot is a short list of numbers. */
#ifndef ENGINE_CHECKER_SNAPSHOTS_H
#define ENGINE_CHECKER_SNAPSHOTS_H

#include "engine/checker/checker.h"
#include "engine/checker/execution.h"

enum { PIECE_MEMORY, PIECE_AUX, PIECE_FIRST_COROUTINE };

struct snapshots {
    struct execution *exec;

    struct table numbers;
    struct piece **pieces;
    size_t capacity, bytes;

    uint32_t *current; /* the snapshot that the execution now matches... */
    size_t length;     /* ...as of the last capture or restore */

    uint64_t *scratch;
    size_t scratch_capacity;
    int *rank, *ranked;
    bool *twin;
};

void snapshots_open(struct snapshots *snapshots, struct execution *exec);
void snapshots_close(struct snapshots *snapshots);

/* Bring `current` up to date with the execution. Call it after every move, wanted or not. */
void snapshots_capture(struct snapshots *snapshots);
void snapshots_restore(struct snapshots *snapshots, const uint32_t *snapshot, size_t length);

/* The current state's hash: equal for states that differ only in which slot each thread has. */
struct key snapshots_key(struct snapshots *snapshots);

/* By slot: whether a lower slot holds an interchangeable thread. For execution_choices(). */
const bool *snapshots_twins(struct snapshots *snapshots);

size_t snapshots_bytes(const struct snapshots *snapshots);

#endif
