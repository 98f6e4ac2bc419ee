#include "engine/checker/snapshots.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { WORD = sizeof(uintptr_t), UNRANKED = -1 };

struct piece_layout {
    struct region regions[MOST_REGIONS];
};

static size_t whole_words(size_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

static inline struct piece_layout layout_of(const struct snapshots *snapshots, size_t index)
{
    struct execution *exec = snapshots->exec;
    if (index == PIECE_MEMORY)
        return (struct piece_layout){ { exec->checker->water, exec->checker->globals } };
    if (index == PIECE_AUX) {
        char *start = (char *)&exec->aux;
        const char *end = (char *)&exec->aux.rules.of[exec->config.molecule.elements];
        return (struct piece_layout){ { { start, (size_t)(end - start) } } };
    }
    const size_t slot = index - PIECE_FIRST_COROUTINE;
    struct coroutine *coroutine = coroutines_at(exec->coroutines, slot);
    return (struct piece_layout){ {
        { coroutine->live, (size_t)(coroutine_state_end(coroutine) - coroutine->live) },
        { (char *)&exec->atoms[slot], sizeof exec->atoms[slot] },
        { (char *)coroutine->arena->bytes, whole_words(coroutine->arena->used) },
    } };
}

static bool matches(const struct piece *piece, const struct piece_layout *layout)
{
    const char *kept = piece->bytes;
    for (int i = 0; i < MOST_REGIONS; kept += piece->sizes[i++])
        if (piece->sizes[i] != layout->regions[i].size ||
            (piece->sizes[i] && memcmp(kept, layout->regions[i].start, piece->sizes[i]) != 0))
            return false;
    return true;
}

static void reserve_scratch(struct snapshots *snapshots, size_t words)
{
    snapshots->scratch = memory_reserve(snapshots->scratch, &snapshots->scratch_capacity, words,
                                        sizeof *snapshots->scratch);
}

/* The ends of the `order` queue are slot numbers, which would defeat symmetry. They can be left out
 * of the shape because the atoms' own tickets determine them. */
static void forget_slots(struct aux_state *aux, int elements)
{
    for (int e = 0; e < elements; e++)
        aux->rules.of[e].oldest = aux->rules.of[e].newest = 0;
}

/* Copy the regions to the scratch, with room after them for an outline. Returns their size. */
static size_t gather(struct snapshots *snapshots, const struct piece_layout *layout)
{
    size_t size = 0;
    for (int i = 0; i < MOST_REGIONS; i++)
        size += layout->regions[i].size;
    reserve_scratch(snapshots, (3 * size + sizeof(struct aux_state)) / sizeof *snapshots->scratch);
    char *end = (char *)snapshots->scratch;
    for (int i = 0; i < MOST_REGIONS; i++)
        if (layout->regions[i].size)
            end = mempcpy(end, layout->regions[i].start, layout->regions[i].size);
    return size;
}

/* A pointer into another coroutine always counts: what it equals depends on the other threads. */
static void erase_dead(const struct execution *exec, const struct site *site, uintptr_t *stack)
{
    const uintptr_t others = (uintptr_t)exec->coroutines->base + exec->coroutines->stride;
    stack_unit *units = (stack_unit *)stack;
    const struct liveness liveness = *exec->liveness;
    const size_t stride = exec->coroutines->stride, in_word = WORD / sizeof *units;
    for (size_t word = 0, words = site->units / in_word; word < words; word++) {
        if (!stack[word] || stack[word] - others < stride)
            continue;
        for (size_t unit = word * in_word; unit < (word + 1) * in_word; unit++)
            if (!liveness_is_live(&liveness, site, unit))
                units[unit] = 0;
    }
}

/* The scratch holds the piece's `size` bytes, and is overwritten. */
static struct outline outline_of(struct snapshots *snapshots, size_t index, size_t size)
{
    const struct execution *exec = snapshots->exec;
    const struct coroutines *coroutines = exec->coroutines;
    const int self = (int)index - PIECE_FIRST_COROUTINE;
    uintptr_t *words = (uintptr_t *)snapshots->scratch, *stack = words + size / WORD;
    uint16_t *references = (uint16_t *)(stack + size / WORD);
    struct outline outline = { .stack = stack, .references = references };

    /* A moved pointer remains an address, so it cannot be mistaken for an integer. */
    for (size_t i = 0; i < size / WORD; i++) {
        const int slot = coroutines_owner(coroutines, words[i]);
        if (slot < 0)
            continue;
        words[i] -= (size_t)slot * coroutines->stride;
        if (slot != self) {
            words[i] += coroutines->stride;
            references[outline.reference_count++] = (uint16_t)slot;
        }
    }
    if (index == PIECE_AUX)
        forget_slots((struct aux_state *)words, exec->config.molecule.elements);
    const struct coroutine *coroutine = self < 0 ? NULL : coroutines_at(coroutines, (size_t)self);
    if (exec->liveness && coroutine && coroutine_stack_size(coroutine)) {
        outline.site = liveness_site(exec->liveness, coroutine);
        memcpy(stack, words, coroutine_stack_size(coroutine));
        erase_dead(exec, outline.site, words);
        /* The stack has this value too, and there it may be dead. */
        const char *expected = (const char *)&coroutine->thread.host.atomic.expected;
        memset((char *)words + (expected - coroutine->live), 0, sizeof(uint64_t));
    }
    outline.shape = key_of(words, size);
    return outline;
}

struct outline snapshots_outline(struct snapshots *snapshots, size_t index)
{
    const struct piece_layout layout = layout_of(snapshots, index);
    return outline_of(snapshots, index, gather(snapshots, &layout));
}

static bool is_vacant(const struct execution *exec, size_t index)
{
    return index >= PIECE_FIRST_COROUTINE &&
           exec->machine->threads.slots[index - PIECE_FIRST_COROUTINE]->kind == THREAD_UNUSED;
}

static struct piece *new_piece(struct snapshots *snapshots, size_t index,
                               const struct piece_layout *layout, size_t size)
{
    const struct outline outline = outline_of(snapshots, index, size);
    const size_t listed = outline.reference_count * sizeof *outline.references;
    struct piece *piece = memory_checked(malloc(sizeof *piece + size + listed));
    *piece = (struct piece){ .shape = outline.shape,
                             .site = outline.site,
                             .index = (uint16_t)index,
                             .vacant = is_vacant(snapshots->exec, index),
                             .reference_count = outline.reference_count,
                             .references = (uint16_t *)(piece->bytes + size) };
    memcpy(piece->references, outline.references, listed);
    char *end = piece->bytes;
    for (int i = 0; i < MOST_REGIONS; i++)
        if ((piece->sizes[i] = layout->regions[i].size))
            end = mempcpy(end, layout->regions[i].start, piece->sizes[i]);
    snapshots->bytes += sizeof *piece + size + listed;
    return piece;
}

static uint32_t intern_piece(struct snapshots *snapshots, size_t index,
                             const struct piece_layout *layout)
{
    const size_t size = gather(snapshots, layout), known = snapshots->numbers.count;
    struct key key = key_of(snapshots->scratch, size);
    key.high += index;
    const uint32_t number = table_number(&snapshots->numbers, key);
    if (number == known) {
        snapshots->pieces = memory_reserve(snapshots->pieces, &snapshots->capacity, known + 1,
                                           sizeof(struct piece *));
        snapshots->pieces[number] = new_piece(snapshots, index, layout, size);
    }
    return number;
}

/* If so, `layout` is set. */
static bool has_changed(const struct snapshots *snapshots, size_t index,
                        struct piece_layout *layout)
{
    struct execution *exec = snapshots->exec;
    if (is_vacant(exec, index))
        memset(&exec->atoms[index - PIECE_FIRST_COROUTINE], 0, sizeof *exec->atoms);
    *layout = layout_of(snapshots, index);
    return index >= snapshots->length || snapshots->current[index] == NO_PIECE ||
           !matches(snapshots->pieces[snapshots->current[index]], layout);
}

void snapshots_capture(struct snapshots *snapshots)
{
    const size_t length = PIECE_FIRST_COROUTINE + (size_t)snapshots->exec->machine->threads.used;
    struct piece_layout layout;
    for (size_t index = 0; index < length; index++)
        if (has_changed(snapshots, index, &layout))
            snapshots->current[index] = intern_piece(snapshots, index, &layout);
    snapshots->length = length;
}

struct key snapshots_changes(struct snapshots *snapshots)
{
    const size_t length = PIECE_FIRST_COROUTINE + (size_t)snapshots->exec->machine->threads.used;
    struct key changes = { 0, 0 };
    struct piece_layout layout;
    for (size_t index = 0; index < length; index++) {
        if (!has_changed(snapshots, index, &layout))
            continue;
        snapshots->current[index] = NO_PIECE;
        const struct outline outline = outline_of(snapshots, index, gather(snapshots, &layout));
        const struct key parts[] = {
            changes,
            { index, 0 },
            outline.shape,
            key_of(outline.references, outline.reference_count * sizeof *outline.references),
        };
        changes = key_of(parts, sizeof parts);
    }
    snapshots->length = length;
    return changes;
}

static void copy_back(const struct piece *piece, const struct piece_layout *layout)
{
    const char *kept = piece->bytes;
    for (int i = 0; i < MOST_REGIONS; kept += piece->sizes[i++])
        if (layout->regions[i].start)
            memcpy(layout->regions[i].start, kept, piece->sizes[i]);
}

/* With no piece, the slot is reset to unused. */
static void restore_coroutine(struct snapshots *snapshots, size_t slot, const struct piece *piece)
{
    struct execution *exec = snapshots->exec;
    struct coroutine *coroutine = coroutines_at(exec->coroutines, slot);
    struct thread *thread = &coroutine->thread;
    if (thread->wait_object)
        sleepers_remove(&exec->machine->sleepers, thread);
    const size_t used = piece ? piece->sizes[2] : 0;
    if (coroutine->arena->used > used)
        memset(coroutine->arena->bytes + used, 0, coroutine->arena->used - used);
    coroutine->arena->used = used;
    if (!piece) {
        coroutine_clear(coroutine);
        memset(&exec->atoms[slot], 0, sizeof exec->atoms[slot]);
        return;
    }
    coroutine->live = coroutine_state_end(coroutine) - piece->sizes[0];
    const struct piece_layout layout = layout_of(snapshots, PIECE_FIRST_COROUTINE + slot);
    copy_back(piece, &layout);
    thread->actor = (struct actor){
        .number = (uint32_t)slot + 1,
        .slot = (uint16_t)slot,
        .element = (int8_t)(thread->kind == THREAD_ATOM ? thread->atom.element : NO_ELEMENT),
    };
    if (thread->wait_object)
        sleepers_add(&exec->machine->sleepers, thread);
}

void snapshots_restore(struct snapshots *snapshots, const uint32_t *snapshot, size_t length)
{
    struct execution *exec = snapshots->exec;
    for (size_t index = length; index < snapshots->length; index++)
        restore_coroutine(snapshots, index - PIECE_FIRST_COROUTINE, NULL);
    for (size_t index = 0; index < length; index++) {
        if (index < snapshots->length && snapshots->current[index] == snapshot[index])
            continue;
        const struct piece *piece = snapshots->pieces[snapshots->current[index] = snapshot[index]];
        if (index >= PIECE_FIRST_COROUTINE) {
            restore_coroutine(snapshots, index - PIECE_FIRST_COROUTINE, piece);
        } else {
            const struct piece_layout layout = layout_of(snapshots, index);
            copy_back(piece, &layout);
        }
    }
    snapshots->length = length;
    exec->machine->threads.used = (int)(length - PIECE_FIRST_COROUTINE);
    exec->machine->setting_up = exec->aux.setting_up ? exec->machine->threads.slots[0] : NULL;
}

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
    reserve_scratch(snapshots, canonical->words + piece->reference_count + 4);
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

struct key snapshots_key(struct snapshots *snapshots)
{
    struct canonical_form canonical = { .snapshots = snapshots,
                                        .slots = (int)(snapshots->length - PIECE_FIRST_COROUTINE) };
    if (snapshots->exec->search->no_symmetry)
        return key_of(snapshots->current, snapshots->length * sizeof *snapshots->current);
    memset(snapshots->rank, UNRANKED, (size_t)canonical.slots * sizeof *snapshots->rank);
    append_piece(&canonical, snapshots->pieces[snapshots->current[PIECE_MEMORY]]);
    append_piece(&canonical, snapshots->pieces[snapshots->current[PIECE_AUX]]);
    for (int root = 0; root >= 0; root = next_root(&canonical)) {
        rank(&canonical, root);
        while (canonical.written < canonical.ranked)
            append_piece(&canonical, piece_at(snapshots, snapshots->ranked[canonical.written++]));
    }
    /* No pointer leads to or from the remaining slots, so combine them in any order: by a sum.
     * A heap that no thread and no pointer leads to will never be used again. */
    struct key rest = { 0, 0 };
    for (int slot = 0; slot < canonical.slots; slot++)
        if (snapshots->rank[slot] == UNRANKED && !piece_at(snapshots, slot)->vacant) {
            rest.low += piece_at(snapshots, slot)->shape.low;
            rest.high += piece_at(snapshots, slot)->shape.high;
        }
    snapshots->scratch[canonical.words++] = rest.low;
    snapshots->scratch[canonical.words++] = rest.high;
    return key_of(snapshots->scratch, canonical.words * sizeof *snapshots->scratch);
}

const bool *snapshots_twins(struct snapshots *snapshots)
{
    if (snapshots->exec->search->no_symmetry)
        return snapshots->twin;
    snapshots_key(snapshots);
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

void snapshots_open(struct snapshots *snapshots, struct execution *exec)
{
    const size_t slots = exec->coroutines->count;
    *snapshots = (struct snapshots){
        .exec = exec,

        .current = memory_new(PIECE_FIRST_COROUTINE + slots, sizeof *snapshots->current),
        .twin = memory_new(slots, sizeof *snapshots->twin),
        .has_twin = memory_new(slots, sizeof *snapshots->has_twin),
        .rank = memory_new(slots, sizeof *snapshots->rank),
        .ranked = memory_new(slots, sizeof *snapshots->ranked),
    };
}

void snapshots_close(struct snapshots *snapshots)
{
    for (size_t i = 0; i < snapshots->numbers.count; i++)
        free(snapshots->pieces[i]);
    table_clear(&snapshots->numbers);
    free(snapshots->pieces);
    free(snapshots->current);
    free(snapshots->twin);
    free(snapshots->has_twin);
    free(snapshots->scratch);
    free(snapshots->rank);
    free(snapshots->ranked);
}

size_t snapshots_bytes(const struct snapshots *snapshots)
{
    return snapshots->bytes + table_bytes(&snapshots->numbers) +
           snapshots->capacity * sizeof(struct piece *);
}
