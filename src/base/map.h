/* A map from words to words, in which every key starts with the value 0. It starts zeroed. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

uint64_t map_get(const struct map *map, uint64_t key);

/* `value` is not 0. Returns the value that it replaces. */
uint64_t map_put(struct map *map, uint64_t key, uint64_t value);

/* Frees what it holds; it may be used again. */
void map_clear(struct map *map);

/* One word from two, such that sums of the results seldom collide. */
uint64_t map_key(uint64_t first, uint64_t second);

#endif
