#include "base/table.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CELLS = 1024 };

struct key key_of(const void *data, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct key){ hash.low64, hash.high64 };
}

/* A cell repeats some of its key, so that a probe seldom has to fetch the rest. */
struct cell {
    uint32_t number; /* plus one; 0 if it is empty */
    uint32_t check;
};

static struct cell *cell_of(const struct table *table, struct key key)
{
    for (size_t at = key.low;; at++) {
        struct cell *cell = &table->cells[at & table->mask];
        if (!cell->number ||
            (cell->check == (uint32_t)key.high && key_same(table->keys[cell->number - 1], key)))
            return cell;
    }
}

static void grow(struct table *table)
{
    const size_t cells = table->cells ? 2 * (table->mask + 1) : FIRST_CELLS;
    free(table->cells);
    table->cells = memory_new(cells, sizeof *table->cells);
    table->mask = cells - 1;
    table->keys = memory_reserve(table->keys, &table->capacity, cells / 2, sizeof *table->keys);
    for (size_t i = 0; i < table->count; i++)
        *cell_of(table, table->keys[i]) =
            (struct cell){ (uint32_t)i + 1, (uint32_t)table->keys[i].high };
}

uint32_t table_number(struct table *table, struct key key)
{
    if (table->count == table->capacity)
        grow(table);
    struct cell *cell = cell_of(table, key);
    if (!cell->number) {
        table->keys[table->count++] = key;
        *cell = (struct cell){ (uint32_t)table->count, (uint32_t)key.high };
    }
    return cell->number - 1;
}

size_t table_bytes(const struct table *table)
{
    return table->capacity * sizeof *table->keys + (table->mask + 1) * sizeof *table->cells;
}

void table_free(struct table *table)
{
    free(table->keys);
    free(table->cells);
}
