#include "program/api/origins.h"

#include <stdlib.h>

#include "base/memory.h"

/* Past this many, all are forgotten: a file that leaks must not slow a long run down. */
enum { MOST_ORIGINS = 32768 };

void origins_add(struct origins *origins, struct origin origin)
{
    if (origins->addresses.count == MOST_ORIGINS)
        table_clear(&origins->addresses);
    const uintptr_t key[] = { (uintptr_t)origin.address, (uintptr_t)origin.value };
    const size_t at = table_number(&origins->addresses, key_of(key, sizeof key));
    origins->items = memory_reserve(origins->items, &origins->capacity, at + 1, sizeof origin);
    origin.serial = ++origins->serial;
    origins->items[at] = origin;
}

void origins_free(struct origins *origins)
{
    table_clear(&origins->addresses);
    map_clear(&origins->reached);
    free(origins->items);
}
