#include "program/libc/heap.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program/libc/shim.h"

enum { ALIGNMENT = 16, MARGIN = 32, QUARANTINE = 4096, LARGEST_BLOCK = 256 << 20 };
enum block_state { BLOCK_LIVE = 0x4c495645, BLOCK_FREED = 0x44454144 };

struct header {
    _Alignas(ALIGNMENT) size_t size;
    enum block_state state;
    int padding; /* zero, since it is hashed */
};

/* Outside a search, freed blocks wait here so that a late use still finds their poison. */
static _Atomic(struct header *) quarantine[QUARANTINE];
static atomic_size_t quarantined;

static size_t round_up(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

/* A short run of poison could be real data, so for a small access its whole word is tested. */
void heap_check(const void *address, size_t size, int line)
{
    const size_t unit = size % 4 == 0 && (uintptr_t)address % 4 == 0 ? 4 : 8;
    const char *end = (const char *)address + size;
    for (const char *at = (const char *)address - (uintptr_t)address % unit; at < end; at += unit) {
        if (heap_poisoned(at, unit, POISON_FREED))
            shim_fault(line, "uses memory that has been freed");
        if (heap_poisoned(at, unit, POISON_BEYOND))
            shim_fault(line, "goes past the end of a block from malloc");
    }
}

static struct header *allocate_raw(size_t size)
{
    struct arena *arena = host_current()->arena;
    if (!arena)
        return malloc(size);
    if (size > arena->capacity - arena->used)
        fault_limit("allocates more memory than a search can keep for one thread");
    arena->used += size;
    return (struct header *)(arena->bytes + arena->used - size);
}

void *heap_allocate(size_t size)
{
    const size_t padded = round_up(size) + MARGIN;
    struct header *header = size <= LARGEST_BLOCK ? allocate_raw(sizeof *header + padded) : NULL;
    if (!header)
        fault_limit("allocates more memory than a run can give it");
    *header = (struct header){ .size = size, .state = BLOCK_LIVE };
    char *block = (char *)(header + 1);
    memset(block, POISON_FRESH, size);
    memset(block + size, POISON_BEYOND, padded - size);
    if (!host_current()->arena)
        host_prepare(OBJECT_MEMORY, block, (int)size);
    return block;
}

UNSANITIZED static size_t live_size(const void *block, int line)
{
    const struct header *header = (const struct header *)block - 1;
    const bool plausible = (uintptr_t)block >= NULL_PAGE && (uintptr_t)block % ALIGNMENT == 0;
    if (plausible && header->state == BLOCK_FREED)
        shim_fault(line, "frees the same memory twice");
    if (!plausible || header->state != BLOCK_LIVE)
        shim_fault(line, "frees memory that did not come from malloc");
    return header->size;
}

void heap_free(void *block, int line)
{
    if (!block)
        return;
    const size_t size = live_size(block, line);
    if (loaded.instrumented && size)
        host_call(OP_WRITE, block, NULL, (intptr_t)size, NULL, line);
    /* Another thread may have freed it during that step. */
    memset(block, POISON_FREED, round_up(live_size(block, line)));
    struct header *header = (struct header *)block - 1;
    header->state = BLOCK_FREED;
    if (!host_current()->arena)
        free(atomic_exchange(&quarantine[quarantined++ % QUARANTINE], header));
}

UNSANITIZED size_t heap_size(const void *block)
{
    if ((uintptr_t)block < NULL_PAGE || (uintptr_t)block % ALIGNMENT)
        return 0;
    const struct header *header = (const struct header *)block - 1;
    char *page = (char *)header - (uintptr_t)header % (uintptr_t)getpagesize();
    const bool mapped = msync(page, 1, MS_ASYNC) == 0;
    return mapped && header->state == BLOCK_LIVE ? header->size : 0;
}

static void *shim_calloc(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    return memset(heap_allocate(total), 0, total);
}

static void *shim_realloc(void *old, size_t size)
{
    const int line = CALLER;
    if (!old)
        return heap_allocate(size);
    const size_t had = live_size(old, line);
    void *block = NULL;
    if (size) {
        shim_read(old, had, line);
        block = memcpy(heap_allocate(size), old, had < size ? had : size);
    }
    heap_free(old, line);
    return block;
}

static void shim_free(void *block)
{
    heap_free(block, CALLER);
}

const struct shim heap_shims[] = {
    SHIM("malloc", heap_allocate),
    SHIM("calloc", shim_calloc),
    SHIM("realloc", shim_realloc),
    SHIM("free", shim_free),
    { 0 },
};
