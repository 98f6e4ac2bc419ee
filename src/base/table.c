#include "base/table.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 32 };

/* A bucket repeats some of its key, so that a probe seldom has to fetch the rest. */
struct bucket {
    uint32_t number; /* plus one; 0 if it is empty */
    uint32_t check;
};

struct key key_of(const void *data, size_t size)
{
    const XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct key){ hash.low64, hash.high64 };
}

static inline struct bucket *bucket_of(const struct table *table, struct key key)
{
    for (size_t at = key.low;; at++) {
        struct bucket *bucket = &table->buckets[at & (2 * table->capacity - 1)];
        if (!bucket->number ||
            (bucket->check == (uint32_t)key.high && key_same(table->keys[bucket->number - 1], key)))
            return bucket;
    }
}

/* Out of line, so that a look-up has no registers to save. */
__attribute__((noinline)) static void grow(struct table *table)
{
    table->capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
    free(table->buckets);
    table->buckets = memory_new(2 * table->capacity, sizeof *table->buckets);
    table->keys = memory_checked(reallocarray(table->keys, table->capacity, sizeof *table->keys));
    for (size_t i = 0; i < table->count; i++)
        *bucket_of(table, table->keys[i]) =
            (struct bucket){ (uint32_t)i + 1, (uint32_t)table->keys[i].high };
}

uint32_t table_number(struct table *table, struct key key)
{
    if (table->count == table->capacity)
        grow(table);
    struct bucket *bucket = bucket_of(table, key);
    if (!bucket->number) {
        table->keys[table->count++] = key;
        *bucket = (struct bucket){ (uint32_t)table->count, (uint32_t)key.high };
    }
    return bucket->number - 1;
}

int64_t table_find(const struct table *table, struct key key)
{
    return table->count ? (int64_t)bucket_of(table, key)->number - 1 : -1;
}

size_t table_bytes(const struct table *table)
{
    return table->capacity * (sizeof *table->keys + 2 * sizeof *table->buckets);
}

void table_clear(struct table *table)
{
    free(table->keys);
    free(table->buckets);
    *table = (struct table){ .keys = NULL };
}

uint64_t map_get(const struct map *map, uint64_t key)
{
    const int64_t number = table_find(&map->keys, key_of_word(key));
    return number < 0 ? 0 : map->values[number];
}

uint64_t map_put(struct map *map, uint64_t key, uint64_t value)
{
    const uint32_t number = table_number(&map->keys, key_of_word(key));
    map->values = memory_reserve(map->values, &map->capacity, number + 1U, sizeof *map->values);
    const uint64_t before = map->values[number];
    map->values[number] = value;
    return before;
}

void map_clear(struct map *map)
{
    table_clear(&map->keys);
    free(map->values);
    *map = (struct map){ .values = NULL };
}

uint64_t map_key(uint64_t first, uint64_t second)
{
    const uint64_t both[] = { first, second };
    return XXH3_64bits(both, sizeof both);
}
