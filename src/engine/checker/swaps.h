/* A compare-and-swap is made in one move with the read that it takes its expected value from.
 * Otherwise each thread could stand between the two with any stale value, and those multiply.
 *
 * A thread between the two is as good as one before the read, so long as a failed swap only leads
 * back there, or to where the read would have led. That is tried for each read that was joined to
 * its swap, with every value that the word has in any state. Where it is not so, as in a loop that
 * gives up, the search starts again with the two kept apart. */
#ifndef ENGINE_CHECKER_SWAPS_H
#define ENGINE_CHECKER_SWAPS_H

#include "engine/checker/variants.h"

struct swaps {
    struct variants *variants;
    struct table seen, joined; /* number the values of all words, and the attempts */
    struct word_value *values;
    struct attempt *attempts;
    uint32_t *between; /* scratch: a snapshot, preceded by its length */
    size_t value_capacity, attempt_capacity, between_capacity, bytes;
};

/* Call in each state that is expanded. */
void swaps_note_state(struct swaps *swaps);

/* Make a move from the snapshot `*origin`, which the execution matches, and capture the result. If
 * it was two, choice->joined is set, the first is noted, and *origin becomes the state between. */
enum outcome swaps_move(struct swaps *swaps, const uint32_t **origin, struct choice *choice);

/* Try what has been noted since the last call. It leaves the execution in any state. */
enum variants_result swaps_check(struct swaps *swaps, uint64_t states);

size_t swaps_bytes(const struct swaps *swaps);
void swaps_free(struct swaps *swaps);

#endif
