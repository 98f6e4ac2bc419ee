#include "explore/table.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CELLS = 1024 };

struct key key_of(const void *data, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct key){ hash.low64, hash.high64 };
}

static uint32_t *cell_of(const struct table *table, struct key key)
{
    size_t at = key.low & table->mask;
    while (table->cells[at] && !key_same(table->keys[table->cells[at] - 1], key))
        at = (at + 1) & table->mask;
    return &table->cells[at];
}

static void grow(struct table *table)
{
    const size_t cells = table->cells ? 2 * (table->mask + 1) : FIRST_CELLS;
    free(table->cells);
    table->cells = memory_new(cells, sizeof *table->cells);
    table->mask = cells - 1;
    table->keys = memory_reserve(table->keys, &table->capacity, cells / 2, sizeof *table->keys);
    for (size_t i = 0; i < table->count; i++)
        *cell_of(table, table->keys[i]) = (uint32_t)i + 1;
}

uint32_t table_number(struct table *table, struct key key)
{
    if (table->count == table->capacity)
        grow(table);
    uint32_t *cell = cell_of(table, key);
    if (!*cell) {
        table->keys[table->count++] = key;
        *cell = (uint32_t)table->count;
    }
    return *cell - 1;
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
