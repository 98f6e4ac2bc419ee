#include "engine/checker/symmetry.h"

#include <string.h>

enum { UNRANKED = -1 };

/* A state with its slots renumbered (ranked) in the order in which pointers first reach them. */
struct canonical_form {
    struct snapshots *snapshots;
    int slots, ranked, written;
    size_t words;
};

static const struct piece *piece_at(const struct snapshots *snapshots, int slot)
{
    return snapshots->pieces[snapshots->current[PIECE_FIRST_COROUTINE + slot]];
}

static int rank(struct canonical_form *canonical, int slot)
{
    struct snapshots *snapshots = canonical->snapshots;
    if (snapshots->rank[slot] == UNRANKED) {
        snapshots->ranked[canonical->ranked] = slot;
        snapshots->rank[slot] = canonical->ranked++;
    }
    return snapshots->rank[slot];
}

static void append_piece(struct canonical_form *canonical, const struct piece *piece)
{
    struct snapshots *snapshots = canonical->snapshots;
    snapshots_reserve_scratch(snapshots, canonical->words + piece->reference_count + 4);
    snapshots->scratch[canonical->words++] = piece->shape.low;
    snapshots->scratch[canonical->words++] = piece->shape.high;
    for (size_t i = 0; i < piece->reference_count; i++) {
        const int slot = piece->references[i];
        snapshots->scratch[canonical->words++] =
            (uint64_t)(slot < canonical->slots ? rank(canonical, slot) : -slot);
    }
}

/* Of the unranked slots that point into others, the one with the least shape; or -1. */
static int next_root(const struct canonical_form *canonical)
{
    const struct snapshots *snapshots = canonical->snapshots;
    int best = -1;
    for (int slot = 0; slot < canonical->slots; slot++)
        if (snapshots->rank[slot] == UNRANKED && piece_at(snapshots, slot)->reference_count &&
            !piece_at(snapshots, slot)->vacant &&
            (best < 0 ||
             piece_at(snapshots, slot)->shape.low < piece_at(snapshots, best)->shape.low))
            best = slot;
    return best;
}

/* Rank the slots that pointers lead to or from, and write them to the scratch in that order, after
 * the shared pieces and the set-up's. Returns how many words that is. */
static size_t write_ranked(struct snapshots *snapshots)
{
    struct canonical_form canonical = { .snapshots = snapshots,
                                        .slots = (int)(snapshots->length - PIECE_FIRST_COROUTINE) };
    memset(snapshots->rank, UNRANKED, (size_t)canonical.slots * sizeof *snapshots->rank);
    append_piece(&canonical, snapshots->pieces[snapshots->current[PIECE_MEMORY]]);
    append_piece(&canonical, snapshots->pieces[snapshots->current[PIECE_AUX]]);
    for (int root = 0; root >= 0; root = next_root(&canonical)) {
        rank(&canonical, root);
        while (canonical.written < canonical.ranked)
            append_piece(&canonical, piece_at(snapshots, snapshots->ranked[canonical.written++]));
    }
    return canonical.words;
}

/* The key of a state in which no piece points into another thread, so that none needs a rank.
 * False if it is not such a state. */
static bool key_without_pointers(const struct snapshots *snapshots, struct key *key)
{
    enum { FIXED = PIECE_FIRST_COROUTINE + 1 };
    struct key parts[FIXED + 1] = { { 0, 0 } }, rest = { 0, 0 };
    for (size_t index = 0; index < FIXED; index++) {
        const struct piece *piece = snapshots->pieces[snapshots->current[index]];
        if (piece->reference_count)
            return false;
        parts[index] = piece->shape;
    }
    for (size_t index = FIXED; index < snapshots->length; index++) {
        const struct piece *piece = snapshots->pieces[snapshots->current[index]];
        if (piece->vacant)
            continue;
        if (piece->reference_count)
            return false;
        rest.low += piece->shape.low;
        rest.high += piece->shape.high;
    }
    parts[FIXED] = rest;
    *key = key_of(parts, sizeof parts);
    return true;
}

struct key symmetry_key(struct snapshots *snapshots)
{
    if (snapshots->exec->search->no_symmetry)
        return key_of(snapshots->current, snapshots->length * sizeof *snapshots->current);
    struct key key;
    if (key_without_pointers(snapshots, &key))
        return key;
    size_t words = write_ranked(snapshots);
    /* No pointer leads to or from the remaining slots, so combine them in any order: by a sum.
     * A heap that no thread and no pointer leads to will never be used again. */
    struct key rest = { 0, 0 };
    for (int slot = 0; slot < (int)(snapshots->length - PIECE_FIRST_COROUTINE); slot++)
        if (snapshots->rank[slot] == UNRANKED && !piece_at(snapshots, slot)->vacant) {
            rest.low += piece_at(snapshots, slot)->shape.low;
            rest.high += piece_at(snapshots, slot)->shape.high;
        }
    snapshots->scratch[words++] = rest.low;
    snapshots->scratch[words++] = rest.high;
    return key_of(snapshots->scratch, words * sizeof *snapshots->scratch);
}

const bool *symmetry_twins(struct snapshots *snapshots)
{
    if (snapshots->exec->search->no_symmetry)
        return snapshots->twin;
    write_ranked(snapshots);
    for (int slot = 0; slot < (int)(snapshots->length - PIECE_FIRST_COROUTINE); slot++) {
        snapshots->twin[slot] = snapshots->has_twin[slot] = false;
        for (int other = 0; other < slot && snapshots->rank[slot] == UNRANKED; other++)
            if (snapshots->rank[other] == UNRANKED &&
                key_same(piece_at(snapshots, other)->shape, piece_at(snapshots, slot)->shape)) {
                snapshots->twin[slot] = snapshots->has_twin[other] = true;
                break;
            }
    }
    return snapshots->twin;
}
