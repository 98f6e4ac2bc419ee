/* A map from words to words, in which every key starts with the value 0. It starts zeroed. */
#ifndef WATCH_TABLE_H
#define WATCH_TABLE_H

#include <stddef.h>
#include <stdint.h>

struct table {
    struct slot *slots;
    size_t count, capacity;
};

uint64_t table_get(const struct table *table, uint64_t key);

/* `value` is not 0. Returns the value that it replaces. */
uint64_t table_put(struct table *table, uint64_t key, uint64_t value);

/* Frees what it holds; it may be used again. */
void table_clear(struct table *table);

/* One word from two, such that sums of the results seldom collide. */
uint64_t table_key(uint64_t first, uint64_t second);

#endif
