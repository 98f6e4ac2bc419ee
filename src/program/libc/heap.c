#include "program/libc/heap.h"

#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "program/libc/gap.h"
#include "program/libc/main_thread.h"

enum { ALIGNMENT = 16, QUARANTINE = 4096, LARGEST_BLOCK = 256 << 20, PAGE = 4096 };
enum block_state { BLOCK_LIVE = 0x4c495645, BLOCK_FREED = 0x44454144, BLOCK_GAP = 0x47415020 };

/* It is followed by the block, a gap, and the block's shadow unless threads run free. */
struct header {
    _Alignas(ALIGNMENT) uint32_t size;
    uint32_t length; /* of all that, from the header on */
    uint32_t lead;   /* bytes skipped before the header, to align the block */
    enum block_state state;
};

/* Outside a search, freed blocks wait here so that a late use still finds them. */
static _Atomic(struct header *) quarantine[QUARANTINE];
static atomic_size_t quarantined;

/* The headers of a stepped run, whose threads run one at a time. malloc() takes no context. */
static void *tree;
static size_t tree_size;

static size_t round_up(size_t size)
{
    return (size + ALIGNMENT - 1) & ~(size_t)(ALIGNMENT - 1);
}

static unsigned char *bytes_of(const struct header *header)
{
    return (unsigned char *)(header + 1);
}

static unsigned char *shadow_of(const struct header *header)
{
    return bytes_of(header) + round_up(header->size) + gap_after(header->size);
}

static int compare_to_block(const void *address, const void *block)
{
    const uintptr_t at = (uintptr_t)address, start = (uintptr_t)block;
    return at < start ? -1 : at - start >= ((const struct header *)block)->length;
}

/* The block that this address is in or beside, or NULL. */
static const struct header *find(const void *address)
{
    if (!loaded.instrumented || span_holds(loaded.whole, (uintptr_t)address))
        return NULL;
    if (!host_current()->arena) {
        void *const *node = (void *const *)tfind(address, &tree, compare_to_block);
        return node ? *node : NULL;
    }
    const struct arena *arena = host_arena_at(address);
    const size_t offset = arena ? (uintptr_t)address - (uintptr_t)arena->bytes : 0;
    for (size_t at = 0; arena && offset < arena->used;) {
        const struct header *header = (const struct header *)(arena->bytes + at);
        if ((at += header->length) > offset || header->length == 0)
            return header;
    }
    return NULL;
}

static enum heap_access judge(const struct header *header, const void *address, size_t size)
{
    const size_t offset = (uintptr_t)address - (uintptr_t)bytes_of(header);
    if (offset >= header->size || size > header->size - offset)
        return HEAP_BEYOND;
    return header->state == BLOCK_LIVE ? HEAP_FINE : HEAP_FREED;
}

enum heap_access heap_judge(const void *address, size_t size)
{
    const struct header *header = find(address);
    return header ? judge(header, address, size) : HEAP_FINE;
}

bool heap_holds(const void *address)
{
    return find(address) != NULL;
}

struct shadow heap_shadow(const void *address)
{
    const struct header *header = find(address);
    if (!header || judge(header, address, 1) != HEAP_FINE)
        return (struct shadow){ 0 };
    const size_t offset = (size_t)((const unsigned char *)address - bytes_of(header));
    return (struct shadow){ shadow_of(header) + offset, header->size - offset };
}

static size_t lead_at(const void *start, size_t alignment)
{
    return -((uintptr_t)start + sizeof(struct header)) & (alignment - 1);
}

static struct header *take_from_arena(struct arena *arena, size_t length, size_t alignment)
{
    unsigned char *start = arena->bytes + arena->used;
    const size_t lead = lead_at(start, alignment);
    if (lead + length > arena->capacity - arena->used)
        fault_limit("allocates more memory than a search can keep for one thread");
    arena->used += lead + length;
    memset(start, 0, lead + length);
    if (lead)
        *(struct header *)start = (struct header){ .length = (uint32_t)lead, .state = BLOCK_GAP };
    return (struct header *)(start + lead);
}

static struct header *take_from_libc(size_t length, size_t alignment)
{
    char *start = calloc(1, length + alignment - ALIGNMENT);
    if (!start)
        return NULL;
    const size_t lead = lead_at(start, alignment);
    struct header *header = (struct header *)(start + lead);
    header->lead = (uint32_t)lead;
    return header;
}

void *heap_allocate_aligned(size_t alignment, size_t size)
{
    struct arena *arena = host_current()->arena;
    const size_t length =
        sizeof(struct header) + round_up(size) * (1U + loaded.instrumented) + gap_after(size);
    if (alignment < ALIGNMENT)
        alignment = ALIGNMENT;
    if (size > LARGEST_BLOCK || alignment > PAGE)
        fault_limit("allocates more memory than a run can give it");
    struct header *header =
        arena ? take_from_arena(arena, length, alignment) : take_from_libc(length, alignment);
    if (!header)
        fault_limit("allocates more memory than a run can give it");
    *header = (struct header){ (uint32_t)size, (uint32_t)length, header->lead, BLOCK_LIVE };
    memset(bytes_of(header), UNSET_BYTE, round_up(size));
    if (loaded.instrumented)
        memset(shadow_of(header), UINT8_MAX, size);
    if (!arena && loaded.instrumented && !tsearch(header, &tree, compare_to_block))
        fault_limit("allocates more memory than a run can give it");
    if (!arena && loaded.instrumented)
        tree_size++;
    if (!arena)
        host_prepare(OBJECT_MEMORY, bytes_of(header), (int)size);
    return bytes_of(header);
}

void *heap_allocate(size_t size)
{
    return heap_allocate_aligned(ALIGNMENT, size);
}

void *heap_allocate_zeroed(size_t size)
{
    void *block = memset(heap_allocate(size), 0, size);
    unset_clear(block, size);
    return block;
}

void *heap_duplicate(const void *bytes, size_t size)
{
    void *block = memcpy(heap_allocate(size), bytes, size);
    unset_copy(block, bytes, size);
    return block;
}

UNSANITIZED static struct header *live_header(const void *block, int line)
{
    shim_check_pointer(block, line);
    struct header *header = (struct header *)block - 1;
    const bool plausible =
        loaded.instrumented ? find(header) == header : (uintptr_t)block % ALIGNMENT == 0;
    if (plausible && header->state == BLOCK_FREED)
        shim_fault(line, "frees the same memory twice");
    if (!plausible || header->state != BLOCK_LIVE)
        shim_fault(line, "frees memory that did not come from malloc");
    return header;
}

static void give_to_libc(struct header *header)
{
    if (!header)
        return;
    if (loaded.instrumented && tdelete(header, &tree, compare_to_block))
        tree_size--;
    free((char *)header - header->lead);
}

void heap_free(void *block, int line)
{
    if (!block)
        return;
    const size_t size = live_header(block, line)->size;
    if (loaded.instrumented && size)
        host_call(OP_WRITE, block, block, (intptr_t)size, NULL, line);
    /* Another thread may have freed it during that step. */
    struct header *header = live_header(block, line);
    header->state = BLOCK_FREED;
    /* What it held must not tell states apart. */
    memset(block, 0, header->length - sizeof *header);
    memset(block, UNSET_BYTE, round_up(size));
    if (!host_current()->arena)
        give_to_libc(atomic_exchange(&quarantine[quarantined++ % QUARANTINE], header));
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

struct walk {
    void (*visit)(void *context, void *start, size_t size);
    void *context;
};

static void visit_node(const void *node, VISIT order, void *context)
{
    const struct walk *walk = context;
    const struct header *header = *(const struct header *const *)node;
    if ((order == postorder || order == leaf) && header->state == BLOCK_LIVE)
        walk->visit(walk->context, bytes_of(header), header->size);
}

void heap_each_block(void (*visit)(void *context, void *start, size_t size), void *context)
{
    if (tree_size <= (size_t)2 * QUARANTINE)
        twalk_r(tree, visit_node, &(struct walk){ visit, context });
}

static void *shim_calloc(size_t count, size_t size)
{
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total))
        total = SIZE_MAX;
    return heap_allocate_zeroed(total);
}

static void *shim_realloc(void *old, size_t size)
{
    const int line = CALLER;
    if (!old)
        return heap_allocate(size);
    const struct header *header = live_header(old, line);
    void *block = NULL;
    if (size) {
        shim_read(old, header->size, line);
        const size_t kept = header->size < size ? header->size : size;
        block = memcpy(heap_allocate(size), old, kept);
        unset_copy(block, old, kept);
    }
    heap_free(old, line);
    return block;
}

static void shim_free(void *block)
{
    if (!main_thread_keeps(block, CALLER))
        heap_free(block, CALLER);
}

static bool is_power_of_two(size_t number)
{
    return number && !(number & (number - 1));
}

static void *shim_aligned_alloc(size_t alignment, size_t size)
{
    if (is_power_of_two(alignment))
        return heap_allocate_aligned(alignment, size);
    shim_errno(EINVAL);
    return NULL;
}

static int shim_posix_memalign(void **block, size_t alignment, size_t size)
{
    if (!is_power_of_two(alignment) || alignment < sizeof(void *))
        return EINVAL;
    shim_write((void *)block, sizeof *block, CALLER);
    *block = heap_allocate_aligned(alignment, size);
    return 0;
}

const struct shim heap_shims[] = {
    SHIM("malloc", heap_allocate),
    SHIM("calloc", shim_calloc),
    SHIM("realloc", shim_realloc),
    SHIM("free", shim_free),
    SHIM("aligned_alloc memalign", shim_aligned_alloc),
    SHIM("posix_memalign", shim_posix_memalign),
    { 0 },
};
