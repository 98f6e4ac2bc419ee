#include "engine/checker/snapshots.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { WORD = sizeof(uintptr_t) };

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

/* A search spends much of its time here, so the regions are spelled out: most of their sizes are
 * then constants, and the likeliest to differ comes first. */
static inline bool coroutine_matches(const struct piece *piece, struct coroutine *coroutine,
                                     const struct rules_atom *atom)
{
    const size_t size = piece->sizes[0], heap = piece->sizes[2];
    return coroutine->live + size == coroutine_state_end(coroutine) &&
           memcmp(piece->bytes, coroutine->live, size) == 0 &&
           memcmp(piece->bytes + size, atom, sizeof *atom) == 0 &&
           heap == whole_words(coroutine->arena->used) &&
           (!heap ||
            memcmp(piece->bytes + size + sizeof *atom, coroutine->arena->bytes, heap) == 0);
}

/* Whether the execution is now as the piece has it, in the piece's own place. */
static inline bool matches(const struct execution *exec, const struct piece *piece, size_t index)
{
    if (index == PIECE_AUX)
        return memcmp(piece->bytes, &exec->aux, piece->sizes[0]) == 0;
    if (index == PIECE_MEMORY)
        return memcmp(piece->bytes, exec->checker->water.start, piece->sizes[0]) == 0 &&
               (!piece->sizes[1] || memcmp(piece->bytes + piece->sizes[0],
                                           exec->checker->globals.start, piece->sizes[1]) == 0);
    const size_t slot = index - PIECE_FIRST_COROUTINE;
    return coroutine_matches(piece, coroutines_at(exec->coroutines, slot), &exec->atoms[slot]);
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
    snapshots_reserve_scratch(snapshots,
                              (3 * size + sizeof(struct aux_state)) / sizeof *snapshots->scratch);
    char *end = (char *)snapshots->scratch;
    for (int i = 0; i < MOST_REGIONS; i++)
        if (layout->regions[i].size)
            end = mempcpy(end, layout->regions[i].start, layout->regions[i].size);
    return size;
}

/* A pointer into another thread always counts: what it equals depends on the other threads. */
static void erase_dead(const struct execution *exec, const struct site *site, uintptr_t *stack)
{
    const uintptr_t others =
        (uintptr_t)exec->coroutines->base + OUTLINE_OTHER * exec->coroutines->stride;
    stack_unit *units = (stack_unit *)stack;
    const struct liveness liveness = *exec->liveness;
    const size_t stride = exec->coroutines->stride, in_word = WORD / sizeof *units;
    const size_t words = site->units / in_word;
    const bool *live = site->live;
    size_t word = 0;
    /* Nothing this deep is exposed, and that is most of a stack, so it goes without branches. */
    for (; (word + 1) * in_word + liveness.exposed_capacity <= site->units; word++) {
        const bool foreign = stack[word] - others < stride;
        for (size_t unit = word * in_word; unit < (word + 1) * in_word; unit++)
            units[unit] &= -(stack_unit)(live[unit] | foreign);
    }
    for (; word < words; word++) {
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
    const uintptr_t base = (uintptr_t)coroutines->base, stride = coroutines->stride;
    const uintptr_t extent = stride * coroutines->count,
                    own = self < 0 ? extent : (size_t)self * stride;
    for (uintptr_t *word = words; word < stack; word++) {
        const uintptr_t offset = *word - base;
        if (offset >= extent || offset < stride)
            continue;
        if (offset - own < stride) { /* most are, and need no division */
            *word += OUTLINE_OWN * stride - own;
        } else {
            *word = base + OUTLINE_OTHER * stride + offset % stride;
            references[outline.reference_count++] = (uint16_t)(offset / stride);
        }
    }
    if (index == PIECE_AUX)
        forget_slots((struct aux_state *)words, exec->config.molecule.elements);
    const struct coroutine *coroutine = self < 0 ? NULL : coroutines_at(coroutines, (size_t)self);
    if (exec->liveness && coroutine && coroutine_stack_size(coroutine)) {
        outline.site = liveness_site(exec->liveness, coroutine);
        memcpy(stack, words, coroutine_stack_size(coroutine));
        erase_dead(exec, outline.site, words);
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

static uint32_t intern_piece(struct snapshots *snapshots, size_t index)
{
    const struct piece_layout layout = layout_of(snapshots, index);
    const size_t size = gather(snapshots, &layout), known = snapshots->numbers.count;
    struct key key = key_of(snapshots->scratch, size);
    key.high += index;
    const uint32_t number = table_number(&snapshots->numbers, key);
    if (number == known) {
        snapshots->pieces = memory_reserve(snapshots->pieces, &snapshots->capacity, known + 1,
                                           sizeof(struct piece *));
        snapshots->pieces[number] = new_piece(snapshots, index, &layout, size);
    }
    return number;
}

/* A piece changes in few ways, so to compare with what it became before mostly saves a hash. */
static uint32_t successor_of(struct snapshots *snapshots, struct piece *before)
{
    uint32_t *known = before->successors;
    for (int i = 0; i < MOST_SUCCESSORS && known[i]; i++)
        if (matches(snapshots->exec, snapshots->pieces[known[i] - 1], before->index))
            return known[i] - 1;
    const uint32_t number = intern_piece(snapshots, before->index);
    for (int i = MOST_SUCCESSORS - 1; i > 0; i--)
        known[i] = known[i - 1];
    known[0] = number + 1;
    return number;
}

/* Make `current` as long as the execution needs, and erase what the rules knew of threads that
 * have left. */
static void prepare_capture(struct snapshots *snapshots)
{
    const struct execution *exec = snapshots->exec;
    const struct thread_table *threads = &exec->machine->threads;
    const size_t slots = (size_t)threads->used;
    for (size_t slot = 0; slot < slots; slot++)
        if (threads->slots[slot]->kind == THREAD_UNUSED)
            exec->atoms[slot] = (struct rules_atom){ 0 };
    for (size_t index = snapshots->length; index < PIECE_FIRST_COROUTINE + slots; index++)
        snapshots->current[index] = NO_PIECE;
    snapshots->length = PIECE_FIRST_COROUTINE + slots;
}

void snapshots_capture(struct snapshots *snapshots)
{
    prepare_capture(snapshots);
    const struct execution *exec = snapshots->exec;
    uint32_t *current = snapshots->current;
    for (size_t index = 0, length = snapshots->length; index < length; index++)
        if (current[index] == NO_PIECE)
            current[index] = intern_piece(snapshots, index);
        else if (!matches(exec, snapshots->pieces[current[index]], index))
            current[index] = successor_of(snapshots, snapshots->pieces[current[index]]);
}

static inline bool forget_if_changed(struct snapshots *snapshots, size_t index)
{
    const uint32_t number = snapshots->current[index];
    if (number != NO_PIECE && matches(snapshots->exec, snapshots->pieces[number], index))
        return false;
    snapshots->current[index] = NO_PIECE;
    return true;
}

bool snapshots_capture_only(struct snapshots *snapshots, size_t only)
{
    prepare_capture(snapshots);
    bool others = false;
    for (size_t index = 0; index < snapshots->length; index++)
        others |= forget_if_changed(snapshots, index) && index != only;
    if (!others && snapshots->current[only] == NO_PIECE)
        snapshots->current[only] = intern_piece(snapshots, only);
    return !others;
}

struct key snapshots_changes(struct snapshots *snapshots)
{
    prepare_capture(snapshots);
    struct key changes = { 0, 0 };
    for (size_t index = 0; index < snapshots->length; index++) {
        if (!forget_if_changed(snapshots, index))
            continue;
        const struct outline outline = snapshots_outline(snapshots, index);
        const struct key parts[] = {
            changes,
            { index, 0 },
            outline.shape,
            key_of(outline.references, outline.reference_count * sizeof *outline.references),
        };
        changes = key_of(parts, sizeof parts);
    }
    return changes;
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
    const char *atom = piece->bytes + piece->sizes[0];
    memcpy(coroutine->live, piece->bytes, piece->sizes[0]);
    memcpy(&exec->atoms[slot], atom, sizeof *exec->atoms);
    if (used)
        memcpy(coroutine->arena->bytes, atom + sizeof *exec->atoms, used);
    thread->actor = (struct actor){
        .number = (uint32_t)slot + 1,
        .slot = (uint16_t)slot,
        .element = (int8_t)(thread->kind == THREAD_ATOM ? thread->atom.element : NO_ELEMENT),
    };
    if (thread->wait_object)
        sleepers_add(&exec->machine->sleepers, thread);
}

static void restore_piece(struct snapshots *snapshots, const struct piece *piece)
{
    struct execution *exec = snapshots->exec;
    if (piece->index >= PIECE_FIRST_COROUTINE) {
        restore_coroutine(snapshots, piece->index - PIECE_FIRST_COROUTINE, piece);
        return;
    }
    memcpy(piece->index == PIECE_AUX ? (char *)&exec->aux : exec->checker->water.start,
           piece->bytes, piece->sizes[0]);
    if (piece->sizes[1])
        memcpy(exec->checker->globals.start, piece->bytes + piece->sizes[0], piece->sizes[1]);
}

uint32_t *snapshots_copy(const struct snapshots *snapshots)
{
    uint32_t *saved = memory_new(snapshots->length + 1, sizeof *saved);
    snapshots_save(snapshots, saved);
    return saved;
}

void snapshots_restore(struct snapshots *snapshots, const uint32_t *saved)
{
    const uint32_t *snapshot = saved + 1;
    const size_t length = saved[0];
    struct execution *exec = snapshots->exec;
    uint32_t *current = snapshots->current;
    for (size_t index = length; index < snapshots->length; index++)
        restore_coroutine(snapshots, index - PIECE_FIRST_COROUTINE, NULL);
    for (size_t index = snapshots->length; index < length; index++)
        current[index] = NO_PIECE;
    for (size_t index = 0; index < length; index++)
        if (current[index] != snapshot[index])
            restore_piece(snapshots, snapshots->pieces[current[index] = snapshot[index]]);
    snapshots->length = length;
    exec->machine->threads.used = (int)(length - PIECE_FIRST_COROUTINE);
    exec->machine->setting_up = exec->aux.setting_up ? exec->machine->threads.slots[0] : NULL;
}

bool snapshots_match_class(const struct snapshots *snapshots, const uint32_t *saved, size_t index)
{
    if (snapshots->length != saved[0])
        return false;
    for (size_t i = 0; i < snapshots->length; i++)
        if (i != index && snapshots->current[i] != saved[1 + i])
            return false;
    const struct piece *a = snapshots->pieces[snapshots->current[index]];
    const struct piece *b = snapshots->pieces[saved[1 + index]];
    return key_same(a->shape, b->shape) && a->reference_count == b->reference_count &&
           memcmp(a->references, b->references, a->reference_count * sizeof *a->references) == 0;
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
