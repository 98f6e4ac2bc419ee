/* The hash table: it numbers distinct 128-bit keys from 0, in order of first sight, so that a
 * caller can keep its values in an array. A table or a map starts zeroed. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct key {
    uint64_t low, high;
};

struct table {
    struct key *keys; /* by number */
    size_t count, capacity;
    struct bucket *buckets; /* twice `capacity`, a power of two */
};

struct key key_of(const void *data, size_t size);

/* Different words have different keys. */
static inline struct key key_of_word(uint64_t word)
{
    return (struct key){ word * 0x9e3779b97f4a7c15U >> 32, word };
}

static inline bool key_same(struct key a, struct key b)
{
    return a.low == b.low && a.high == b.high;
}

/* Adds the key if it is new, in which case its number is what table->count was. */
uint32_t table_number(struct table *table, struct key key);

/* The key's number, or -1. */
int64_t table_find(const struct table *table, struct key key);

size_t table_bytes(const struct table *table);

/* Frees what it holds; it may be used again. */
void table_clear(struct table *table);

/* A table with a word as each key and each value. A key that was never put has the value 0. */
struct map {
    struct table keys;
    uint64_t *values;
    size_t capacity;
};

uint64_t map_get(const struct map *map, uint64_t key);

/* Returns the value that it replaces. */
uint64_t map_put(struct map *map, uint64_t key, uint64_t value);

void map_clear(struct map *map);

/* One word from two, such that sums of the results seldom collide. */
uint64_t map_key(uint64_t first, uint64_t second);

#endif
