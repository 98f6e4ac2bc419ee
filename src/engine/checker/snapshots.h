/* Snapshots of an execution. A state is cut into pieces (the solution's memory, the aux_state, and
 * each coroutine). Each distinct piece is kept once, so a snapshot is a short list of numbers. */
#ifndef ENGINE_CHECKER_SNAPSHOTS_H
#define ENGINE_CHECKER_SNAPSHOTS_H

#include <string.h>

#include "base/memory.h"
#include "engine/checker/checker.h"
#include "engine/checker/execution.h"

enum { PIECE_MEMORY, PIECE_AUX, PIECE_FIRST_COROUTINE };
enum { MOST_REGIONS = 3, MOST_SUCCESSORS = 4 };

/* In `current`: the execution may match no piece there. */
#define NO_PIECE UINT32_MAX

/* A piece's shape is its bytes with every pointer into a coroutine made relative to that coroutine,
 * and without what is dead in its stack. Whose coroutines they were is listed apart, so that
 * threads can be renamed without hashing it again. */
struct piece {
    struct key shape;
    struct site *site; /* NULL unless it has a stack, and the search leaves dead values out */
    uint32_t class;    /* for variants.c: the number of its class plus one, or 0 */
    uint32_t asleep;   /* for wakeups.c: the piece that a broadcast made it from, plus one; or 0 */
    uint32_t successors[MOST_SUCCESSORS]; /* pieces that moves made of it, plus one; then zeros */
    uint16_t index;                       /* its place in a snapshot */
    bool vacant;                          /* it is only the heap of a thread that has left */
    size_t sizes[MOST_REGIONS];
    size_t reference_count;
    uint16_t *references; /* after the bytes */
    _Alignas(uintptr_t) char bytes[];
};

/* The slots to which an outline moves pointers into its own coroutine, and into any other but the
 * set-up's. That one is never renamed, so a pointer into it is a value like any other. */
enum { OUTLINE_OWN = 1, OUTLINE_OTHER = 2 };

/* What a piece would be. Its arrays last until the next call on the snapshots. */
struct outline {
    struct key shape;
    struct site *site;
    const uintptr_t *stack; /* if there is a site: with dead values, and its pointers moved */
    const uint16_t *references;
    size_t reference_count;
};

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
    bool *has_twin; /* by slot, after symmetry_twins(): a higher slot is its twin */
};

void snapshots_open(struct snapshots *snapshots, struct execution *exec);
void snapshots_close(struct snapshots *snapshots);

/* Bring `current` up to date with the execution. Call it after every move, wanted or not. */
void snapshots_capture(struct snapshots *snapshots);

/* A saved snapshot is preceded by its length, so `saved` needs room for `length` + 1 words. */
static inline void snapshots_save(const struct snapshots *snapshots, uint32_t *saved)
{
    saved[0] = (uint32_t)snapshots->length;
    memcpy(saved + 1, snapshots->current, snapshots->length * sizeof *saved);
}

/* The same in a new block, for the caller to free. */
uint32_t *snapshots_copy(const struct snapshots *snapshots);

void snapshots_restore(struct snapshots *snapshots, const uint32_t *saved);

/* Whether `current` is the saved snapshot, but for dead values in the piece at `index`. */
bool snapshots_match_class(const struct snapshots *snapshots, const uint32_t *saved, size_t index);

struct outline snapshots_outline(struct snapshots *snapshots, size_t index);

/* A capture, if no other piece has changed. If one has, only a restore may follow. */
bool snapshots_capture_only(struct snapshots *snapshots, size_t only);

/* In place of a capture, when the state will not be kept: a hash of the pieces that changed. */
struct key snapshots_changes(struct snapshots *snapshots);

static inline void snapshots_reserve_scratch(struct snapshots *snapshots, size_t words)
{
    snapshots->scratch = memory_reserve(snapshots->scratch, &snapshots->scratch_capacity, words,
                                        sizeof *snapshots->scratch);
}

size_t snapshots_bytes(const struct snapshots *snapshots);

#endif
