#include "base/map.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 64 };

struct map_entry {
    uint64_t key, value;
};

uint64_t map_key(uint64_t first, uint64_t second)
{
    const uint64_t both[] = { first, second };
    return XXH3_64bits(both, sizeof both);
}

static struct map_entry *find(const struct map *map, uint64_t key)
{
    size_t index = (size_t)(key * 0x9e3779b97f4a7c15U >> 32);
    for (;; index++) {
        struct map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->value || entry->key == key)
            return entry;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = memory_new(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].value)
            *find(map, old.entries[i].key) = old.entries[i];
    free(old.entries);
}

uint64_t map_get(const struct map *map, uint64_t key)
{
    return map->count ? find(map, key)->value : 0;
}

uint64_t map_put(struct map *map, uint64_t key, uint64_t value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_entry *entry = find(map, key);
    const uint64_t before = entry->value;
    map->count += !before;
    *entry = (struct map_entry){ key, value };
    return before;
}

void map_clear(struct map *map)
{
    free(map->entries);
    *map = (struct map){ .entries = NULL };
}
