/* The proof that what a search leaves out of its hashes is dead.
 *
 * Threads whose states hash alike form a class, and each distinct stack in a class is a variant of
 * it. For every class, and every sequence of inputs that a move gives it, one such move is kept as
 * a witness. The check makes each witness again with each variant in the thread's place. The effect
 * must be the same, and the stack that results is a variant too. When that closes, the variants of
 * a class cannot be told apart by any run. The cost adds over threads, where that of keeping dead
 * values in the state would multiply. */
#ifndef ENGINE_CHECKER_VARIANTS_H
#define ENGINE_CHECKER_VARIANTS_H

#include "engine/checker/snapshots.h"

struct variants {
    struct snapshots *snapshots;
    struct table shapes, stacks, moves; /* number the classes, the variants and the witnesses */
    struct stack_class *classes;
    struct witness *witnesses;
    uint32_t *origins; /* the snapshots that witnesses start from, each preceded by its length */
    uint64_t *words;   /* scratch */
    size_t class_capacity, witness_capacity, origin_count, origin_capacity, word_capacity, bytes;
    bool refuted;
};

/* Make a move. A weak swap's failure that leaves its thread in its class is not counted, or every
 * later state would be searched a second time. */
enum outcome variants_move(struct variants *variants, struct choice choice);

/* Call after each move and its capture. `origin` is the snapshot before it, preceded by its length;
 * NULL for the set-up. */
void variants_note(struct variants *variants, const uint32_t *origin, struct choice choice,
                   enum outcome outcome);

enum variants_result {
    VARIANTS_AGREE,
    VARIANTS_DIFFER, /* more is now known to be live, and the search must start again */
    VARIANTS_STOPPED /* by the search's keep_going() */
};

/* Check what has been noted since the last call. It leaves the execution in any state. */
enum variants_result variants_check(struct variants *variants, uint64_t states);

size_t variants_bytes(const struct variants *variants);
void variants_free(struct variants *variants);

#endif
