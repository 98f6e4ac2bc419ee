/* Numbers distinct 128-bit hashes from 0, in order of first sight. */
#ifndef BASE_TABLE_H
#define BASE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct key {
    uint64_t low, high;
};

struct table {
    struct key *keys;
    size_t count, capacity;
    struct cell *cells;
    size_t mask;
};

struct key key_of(const void *data, size_t size);

static inline bool key_same(struct key a, struct key b)
{
    return a.low == b.low && a.high == b.high;
}

/* A key is new if its number is what table->count was. */
uint32_t table_number(struct table *table, struct key key);

size_t table_bytes(const struct table *table);
void table_free(struct table *table);

#endif
