#include "engine/checker/growth.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    WORD = sizeof(uintptr_t),
    SAMPLED_PIECES = 4096,
    SAMPLED_BYTES = 4 << 20,
    VALUES_FOR_EACH_THREAD = 2, /* a count of events stays within a few for each */
    SPARE_VALUES = 16,
};

struct candidate {
    struct growth growth;
    size_t values;
};

struct census {
    const struct execution *exec;
    struct table places, values;
    struct candidate *candidates; /* by place */
    size_t capacity;
};

static void count(struct census *census, struct growth growth, uint64_t value)
{
    const uint64_t place[] = { growth.kind, (uintptr_t)growth.site, growth.offset };
    const uint32_t number = table_number(&census->places, key_of(place, sizeof place));
    census->candidates = memory_reserve(census->candidates, &census->capacity, number + 1U,
                                        sizeof *census->candidates);
    const uint64_t pair[] = { number, value };
    const size_t known = census->values.count;
    census->candidates[number].growth = growth;
    census->candidates[number].values +=
        table_number(&census->values, key_of(pair, sizeof pair)) == known;
}

/* A pointer to a thread's memory has many values only because there are many threads. */
static void count_region(struct census *census, struct growth growth, const char *bytes,
                         size_t size)
{
    const struct execution *exec = census->exec;
    for (; growth.offset < size; growth.offset += sizeof(stack_unit)) {
        const size_t unit = growth.offset / sizeof(stack_unit);
        const uintptr_t word = ((const uintptr_t *)bytes)[growth.offset / WORD];
        if (coroutines_owner(exec->coroutines, word) < 0 &&
            (!growth.site || liveness_is_live(exec->liveness, growth.site, unit)))
            count(census, growth, ((const stack_unit *)bytes)[unit]);
    }
}

static void count_piece(struct census *census, const struct piece *piece)
{
    const char *second = piece->bytes + piece->sizes[0];
    if (piece->index == PIECE_MEMORY)
        count_region(census, (struct growth){ .kind = GROWTH_GLOBAL }, second, piece->sizes[1]);
    if (piece->index < PIECE_FIRST_COROUTINE)
        return;
    count(census, (struct growth){ .kind = GROWTH_STACK_SIZE }, piece->sizes[0]);
    count(census, (struct growth){ .kind = GROWTH_HEAP_SIZE }, piece->sizes[2]);
    if (piece->index == PIECE_FIRST_COROUTINE)
        count_region(census, (struct growth){ .kind = GROWTH_IN_HEAP }, second + piece->sizes[1],
                     piece->sizes[2]);
    if (piece->site)
        count_region(census, (struct growth){ GROWTH_LOCAL, piece->site, 0 }, piece->bytes,
                     piece->site->units * sizeof(stack_unit));
}

struct growth growth_find(const struct snapshots *snapshots)
{
    struct census census = { .exec = snapshots->exec };
    const size_t pieces = snapshots->numbers.count;
    const size_t by_count = pieces / SAMPLED_PIECES, by_size = snapshots->bytes / SAMPLED_BYTES;
    /* An odd stride, since pieces of two kinds often come in turn. */
    const size_t stride = (by_count > by_size ? by_count : by_size) | 1;
    for (size_t i = 0; i < pieces; i += stride)
        count_piece(&census, snapshots->pieces[i]);

    struct candidate best = { .values = SPARE_VALUES };
    for (int e = 0; e < MAX_ELEMENTS; e++)
        best.values += VALUES_FOR_EACH_THREAD * (size_t)snapshots->exec->search->atoms[e];
    for (size_t i = 0; i < census.places.count; i++)
        if (census.candidates[i].values > best.values)
            best = census.candidates[i];
    table_clear(&census.places);
    table_clear(&census.values);
    free(census.candidates);
    return best.growth;
}

int growth_slot(struct growth growth, const struct snapshots *snapshots, const uint32_t *snapshot,
                size_t length)
{
    for (size_t index = PIECE_FIRST_COROUTINE; index < length; index++)
        if (!growth.site || snapshots->pieces[snapshot[index]]->site == growth.site)
            return (int)(index - PIECE_FIRST_COROUTINE);
    return -1;
}

void growth_describe(struct growth growth, struct execution *exec, int slot, char *text,
                     size_t size)
{
    if (growth.kind == GROWTH_STACK_SIZE || growth.kind == GROWTH_HEAP_SIZE) {
        snprintf(text, size, "%s keeps growing",
                 growth.kind == GROWTH_STACK_SIZE ? "a thread's depth of calls"
                                                  : "the memory that a thread has allocated");
        return;
    }
    const struct coroutine *coroutine = coroutines_at(exec->coroutines, (size_t)slot);
    const char *start = growth.kind == GROWTH_GLOBAL  ? exec->checker->globals.start
                        : growth.kind == GROWTH_LOCAL ? coroutine->live
                                                      : (const char *)coroutine->arena->bytes;
    /* A search's threads have no names that a reader would know. */
    struct origins *origins = &exec->machine->parts.origins;
    for (size_t i = 0; i < origins->addresses.count; i++)
        origins->items[i].owner = NOBODY;
    const struct name_query query = { start + growth.offset, NOBODY, origins,
                                      &exec->config.molecule };
    const struct variable_name name = exec->program->name_of(exec->machine->config.water, &query);
    if (growth.kind == GROWTH_LOCAL)
        snprintf(text, size, "%s keeps growing (line %d)", name.text,
                 coroutine->thread.host.call.line);
    else
        snprintf(text, size, "%s keeps growing", name.text);
}
