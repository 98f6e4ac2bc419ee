#include "watch/table.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 64 };

struct slot {
    uint64_t key, value;
};

uint64_t table_key(uint64_t first, uint64_t second)
{
    const uint64_t both[] = { first, second };
    return XXH3_64bits(both, sizeof both);
}

static struct slot *find(const struct table *table, uint64_t key)
{
    size_t index = (size_t)(key * 0x9e3779b97f4a7c15U >> 32);
    for (;; index++) {
        struct slot *slot = &table->slots[index & (table->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

static void grow(struct table *table)
{
    const struct table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    table->slots = memory_new(table->capacity, sizeof *table->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *find(table, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint64_t table_get(const struct table *table, uint64_t key)
{
    return table->count ? find(table, key)->value : 0;
}

uint64_t table_put(struct table *table, uint64_t key, uint64_t value)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    struct slot *slot = find(table, key);
    const uint64_t before = slot->value;
    table->count += !before;
    *slot = (struct slot){ key, value };
    return before;
}

void table_clear(struct table *table)
{
    free(table->slots);
    *table = (struct table){ .slots = NULL };
}
