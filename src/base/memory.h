/* Allocation that never returns NULL: out of memory, the program says so and exits 3. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stddef.h>

#define ARRAY_LEN(array) (sizeof(array) / sizeof((array)[0]))

enum { EXIT_OUT_OF_MEMORY = 3 };

/* Zeroed. */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *source, size_t size) __attribute__((returns_nonnull));

/* A copy of the string; NULL for NULL. */
char *memory_string(const char *text);

/* For memory_reserve(), which searches call at every step. */
void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size);

/* Grow an array, by doubling, until it holds `needed` items. New items are zeroed. */
static inline void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    return needed <= *capacity ? items : memory_grow(items, capacity, needed, size);
}

/* Zeroed, and shared with the child processes to come. Give it back with munmap(). */
void *memory_shared(size_t size) __attribute__((returns_nonnull));

/* Pass through what another allocator returned. */
void *memory_checked(void *block) __attribute__((returns_nonnull));

#endif
