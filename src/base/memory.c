#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *memory_checked(void *block)
{
    if (!block) {
        fputs("h2oviz: out of memory\n", stderr);
        exit(EXIT_OUT_OF_MEMORY);
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return memory_checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_copy(const void *source, size_t size)
{
    void *copy = memory_checked(malloc(size ? size : 1));
    return size ? memcpy(copy, source, size) : copy;
}

char *memory_string(const char *text)
{
    return text ? memory_checked(strdup(text)) : NULL;
}

void *memory_grow(void *items, size_t *capacity, size_t needed, size_t size)
{
    size_t grown = *capacity ? *capacity : 8;
    while (grown < needed)
        grown *= 2;
    char *block = memory_checked(reallocarray(items, grown, size));
    memset(block + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return block;
}

void *memory_shared(size_t size)
{
    void *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory_checked(block == MAP_FAILED ? NULL : block);
}
