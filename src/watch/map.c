#include "watch/map.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"

enum { FIRST_CAPACITY = 64 };

struct map_slot {
    uint64_t key, value;
};

uint64_t map_key(uint64_t first, uint64_t second)
{
    const uint64_t both[] = { first, second };
    return XXH3_64bits(both, sizeof both);
}

static struct map_slot *find(const struct map *map, uint64_t key)
{
    size_t index = (size_t)(key * 0x9e3779b97f4a7c15U >> 32);
    for (;; index++) {
        struct map_slot *slot = &map->slots[index & (map->capacity - 1)];
        if (!slot->value || slot->key == key)
            return slot;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->slots = memory_new(map->capacity, sizeof *map->slots);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].value)
            *find(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint64_t map_get(const struct map *map, uint64_t key)
{
    return map->count ? find(map, key)->value : 0;
}

uint64_t map_put(struct map *map, uint64_t key, uint64_t value)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct map_slot *slot = find(map, key);
    const uint64_t before = slot->value;
    map->count += !before;
    *slot = (struct map_slot){ key, value };
    return before;
}

void map_clear(struct map *map)
{
    free(map->slots);
    *map = (struct map){ .slots = NULL };
}
