#include "engine/checker/snapshots.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum { MOST_REGIONS = 3, WORD = sizeof(uintptr_t), UNRANKED = -1 };

/* A piece's shape is its bytes with every pointer into a coroutine made relative to that coroutine.
 * Whose coroutines they were is listed apart, so that threads can be renamed without hashing it
 * again. */
struct piece {
    struct key shape;
    size_t sizes[MOST_REGIONS];
    size_t mention_count;
    uint16_t *mentions; /* after the bytes */
    _Alignas(WORD) char bytes[];
};

struct layout {
    struct region regions[MOST_REGIONS];
};

static size_t whole_words(size_t size)
{
    return (size + WORD - 1) / WORD * WORD;
}

static inline struct layout layout_of(const struct store *store, size_t index)
{
    struct world *world = store->world;
    if (index == PIECE_MEMORY)
        return (struct layout){ { store->water, store->globals } };
    if (index == PIECE_LEDGER) {
        char *start = (char *)&world->ledger;
        const char *end = (char *)&world->ledger.rules.of[world->config.molecule.elements];
        return (struct layout){ { { start, (size_t)(end - start) } } };
    }
    const size_t slot = index - PIECE_FIRST_COROUTINE;
    struct coroutine *coroutine = coroutines_at(world->coroutines, slot);
    return (struct layout){ {
        { coroutine->live, (size_t)(coroutine_state_end(coroutine) - coroutine->live) },
        { (char *)&world->atoms[slot], sizeof world->atoms[slot] },
        { (char *)coroutine->arena->bytes, whole_words(coroutine->arena->used) },
    } };
}

static bool matches(const struct piece *piece, const struct layout *layout)
{
    const char *kept = piece->bytes;
    for (int i = 0; i < MOST_REGIONS; kept += piece->sizes[i++])
        if (piece->sizes[i] != layout->regions[i].size ||
            (piece->sizes[i] && memcmp(kept, layout->regions[i].start, piece->sizes[i]) != 0))
            return false;
    return true;
}

static void reserve_scratch(struct store *store, size_t words)
{
    store->scratch =
        memory_reserve(store->scratch, &store->scratch_capacity, words, sizeof *store->scratch);
}

/* Which slots hold the ends of the line for `order` follows from those slots' own tickets. */
static void forget_slots(struct ledger *ledger, int elements)
{
    for (int e = 0; e < elements; e++)
        ledger->rules.of[e].oldest = ledger->rules.of[e].newest = 0;
}

/* The scratch holds the piece's `size` bytes, and is overwritten. */
static struct piece *new_piece(struct store *store, size_t index, size_t size)
{
    const struct coroutines *coroutines = store->world->coroutines;
    const int self = (int)index - PIECE_FIRST_COROUTINE;
    uintptr_t *words = (uintptr_t *)store->scratch;
    size_t mentions = 0;
    for (size_t i = 0; i < size / WORD; i++) {
        const int slot = coroutines_owner(coroutines, words[i]);
        mentions += slot >= 0 && slot != self;
    }
    const size_t bytes = sizeof(struct piece) + size + mentions * sizeof(uint16_t);
    struct piece *piece = memory_checked(malloc(bytes));
    *piece = (struct piece){ .mentions = (uint16_t *)(piece->bytes + size) };
    memcpy(piece->bytes, words, size);
    store->bytes += bytes;

    /* A rewritten word points into coroutine 0 (its own) or coroutine 1 (another's), so it is no
     * number. */
    for (size_t i = 0; i < size / WORD; i++) {
        const int slot = coroutines_owner(coroutines, words[i]);
        if (slot < 0)
            continue;
        words[i] -= (size_t)slot * coroutines->stride;
        if (slot != self) {
            words[i] += coroutines->stride;
            piece->mentions[piece->mention_count++] = (uint16_t)slot;
        }
    }
    if (index == PIECE_LEDGER)
        forget_slots((struct ledger *)words, store->world->config.molecule.elements);
    piece->shape = key_of(words, size);
    return piece;
}

static uint32_t keep(struct store *store, size_t index, const struct layout *layout)
{
    size_t size = 0;
    for (int i = 0; i < MOST_REGIONS; i++)
        size += layout->regions[i].size;
    reserve_scratch(store, (size + sizeof(struct ledger)) / sizeof *store->scratch + 1);
    char *end = (char *)store->scratch;
    for (int i = 0; i < MOST_REGIONS; i++)
        if (layout->regions[i].size)
            end = mempcpy(end, layout->regions[i].start, layout->regions[i].size);

    struct key key = key_of(store->scratch, size);
    key.high += index;
    const size_t known = store->numbers.count;
    const uint32_t number = table_number(&store->numbers, key);
    if (number == known) {
        store->pieces =
            memory_reserve(store->pieces, &store->capacity, known + 1, sizeof(struct piece *));
        store->pieces[number] = new_piece(store, index, size);
        for (int i = 0; i < MOST_REGIONS; i++)
            store->pieces[number]->sizes[i] = layout->regions[i].size;
    }
    return number;
}

void store_capture(struct store *store)
{
    struct world *world = store->world;
    const size_t length = PIECE_FIRST_COROUTINE + (size_t)world->machine->slots_used;
    for (size_t index = 0; index < length; index++) {
        const size_t slot = index - PIECE_FIRST_COROUTINE;
        if (index >= PIECE_FIRST_COROUTINE && world->machine->slots[slot]->kind == THREAD_UNUSED)
            memset(&world->atoms[slot], 0, sizeof world->atoms[slot]);
        const struct layout layout = layout_of(store, index);
        if (index >= store->length || !matches(store->pieces[store->current[index]], &layout))
            store->current[index] = keep(store, index, &layout);
    }
    store->length = length;
}

static void put_back(const struct piece *piece, const struct layout *layout)
{
    const char *kept = piece->bytes;
    for (int i = 0; i < MOST_REGIONS; kept += piece->sizes[i++])
        if (layout->regions[i].start)
            memcpy(layout->regions[i].start, kept, piece->sizes[i]);
}

/* With no piece, the slot becomes one that nobody has had. */
static void restore_coroutine(struct store *store, size_t slot, const struct piece *piece)
{
    struct world *world = store->world;
    struct coroutine *coroutine = coroutines_at(world->coroutines, slot);
    struct thread *thread = &coroutine->thread;
    if (thread->wait_object)
        sleepers_remove(&world->machine->sleepers, thread);
    const size_t used = piece ? piece->sizes[2] : 0;
    if (coroutine->arena->used > used)
        memset(coroutine->arena->bytes + used, 0, coroutine->arena->used - used);
    coroutine->arena->used = used;
    if (!piece) {
        coroutine_clear(coroutine);
        memset(&world->atoms[slot], 0, sizeof world->atoms[slot]);
        return;
    }
    coroutine->live = coroutine_state_end(coroutine) - piece->sizes[0];
    const struct layout layout = layout_of(store, PIECE_FIRST_COROUTINE + slot);
    put_back(piece, &layout);
    thread->actor = (struct actor){
        .number = (uint32_t)slot + 1,
        .slot = (uint16_t)slot,
        .element = (int8_t)(thread->kind == THREAD_ATOM ? thread->atom.element : NO_ELEMENT),
    };
    if (thread->wait_object)
        sleepers_add(&world->machine->sleepers, thread);
}

void store_restore(struct store *store, const uint32_t *snapshot, size_t length)
{
    struct world *world = store->world;
    for (size_t index = length; index < store->length; index++)
        restore_coroutine(store, index - PIECE_FIRST_COROUTINE, NULL);
    for (size_t index = 0; index < length; index++) {
        if (index < store->length && store->current[index] == snapshot[index])
            continue;
        const struct piece *piece = store->pieces[store->current[index] = snapshot[index]];
        if (index >= PIECE_FIRST_COROUTINE) {
            restore_coroutine(store, index - PIECE_FIRST_COROUTINE, piece);
        } else {
            const struct layout layout = layout_of(store, index);
            put_back(piece, &layout);
        }
    }
    store->length = length;
    world->machine->slots_used = (int)(length - PIECE_FIRST_COROUTINE);
    world->machine->setting_up = world->ledger.setting_up ? world->machine->slots[0] : NULL;
}

/* Slots are ranked in order of first mention, and written down in that order. */
struct census {
    struct store *store;
    int slots, ranked, written;
    size_t words;
};

static const struct piece *piece_at(const struct store *store, int slot)
{
    return store->pieces[store->current[PIECE_FIRST_COROUTINE + slot]];
}

static int rank(struct census *census, int slot)
{
    struct store *store = census->store;
    if (store->rank[slot] == UNRANKED) {
        store->ranked[census->ranked] = slot;
        store->rank[slot] = census->ranked++;
    }
    return store->rank[slot];
}

static void write_down(struct census *census, const struct piece *piece)
{
    struct store *store = census->store;
    reserve_scratch(store, census->words + piece->mention_count + 4);
    store->scratch[census->words++] = piece->shape.low;
    store->scratch[census->words++] = piece->shape.high;
    for (size_t i = 0; i < piece->mention_count; i++) {
        const int slot = piece->mentions[i];
        store->scratch[census->words++] =
            (uint64_t)(slot < census->slots ? rank(census, slot) : -slot);
    }
}

/* Of the unranked slots that mention others, the one with the least shape; or -1. */
static int next_root(const struct census *census)
{
    const struct store *store = census->store;
    int best = -1;
    for (int slot = 0; slot < census->slots; slot++)
        if (store->rank[slot] == UNRANKED && piece_at(store, slot)->mention_count &&
            (best < 0 || piece_at(store, slot)->shape.low < piece_at(store, best)->shape.low))
            best = slot;
    return best;
}

struct key store_key(struct store *store)
{
    struct census census = { .store = store,
                             .slots = (int)(store->length - PIECE_FIRST_COROUTINE) };
    if (store->world->search->no_symmetry)
        return key_of(store->current, store->length * sizeof *store->current);
    memset(store->rank, UNRANKED, (size_t)census.slots * sizeof *store->rank);
    write_down(&census, store->pieces[store->current[PIECE_MEMORY]]);
    write_down(&census, store->pieces[store->current[PIECE_LEDGER]]);
    for (int root = 0; root >= 0; root = next_root(&census)) {
        rank(&census, root);
        while (census.written < census.ranked)
            write_down(&census, piece_at(store, store->ranked[census.written++]));
    }
    /* The rest know nobody and nobody knows them, so their order is nothing: add them up. */
    struct key rest = { 0, 0 };
    for (int slot = 0; slot < census.slots; slot++)
        if (store->rank[slot] == UNRANKED) {
            rest.low += piece_at(store, slot)->shape.low;
            rest.high += piece_at(store, slot)->shape.high;
        }
    store->scratch[census.words++] = rest.low;
    store->scratch[census.words++] = rest.high;
    return key_of(store->scratch, census.words * sizeof *store->scratch);
}

const bool *store_twins(struct store *store)
{
    if (store->world->search->no_symmetry)
        return store->twin;
    store_key(store);
    for (int slot = 0; slot < (int)(store->length - PIECE_FIRST_COROUTINE); slot++) {
        store->twin[slot] = false;
        for (int other = 0; other < slot && store->rank[slot] == UNRANKED; other++)
            store->twin[slot] |=
                store->rank[other] == UNRANKED &&
                key_same(piece_at(store, other)->shape, piece_at(store, slot)->shape);
    }
    return store->twin;
}

void store_open(struct store *store, struct world *world, const struct explorer *explorer)
{
    const size_t slots = world->coroutines->count;
    *store = (struct store){
        .world = world,
        .water = explorer->water,
        .globals = explorer->globals,
        .current = memory_new(PIECE_FIRST_COROUTINE + slots, sizeof *store->current),
        .twin = memory_new(slots, sizeof *store->twin),
        .rank = memory_new(slots, sizeof *store->rank),
        .ranked = memory_new(slots, sizeof *store->ranked),
    };
}

void store_close(struct store *store)
{
    for (size_t i = 0; i < store->numbers.count; i++)
        free(store->pieces[i]);
    table_free(&store->numbers);
    free(store->pieces);
    free(store->current);
    free(store->twin);
    free(store->scratch);
    free(store->rank);
    free(store->ranked);
}

size_t store_bytes(const struct store *store)
{
    return store->bytes + table_bytes(&store->numbers) + store->capacity * sizeof(struct piece *);
}
