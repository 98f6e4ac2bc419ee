/* The hooks that -fsanitize=thread calls before each access to memory that may be shared. */
#include "program/libc/heap.h"
#include "program/libc/shim.h"

/* Constants cannot race, and errno is the thread's own. */
static bool is_private(const void *address)
{
    const uintptr_t at = (uintptr_t)address;
    return span_holds(loaded.constants, at) || at - (uintptr_t)shim_streams < sizeof shim_streams ||
           address == &host_current()->error_number;
}

/* Makes the access a step, and returns whether the memory may be on the heap. The heap is checked
 * after the step, since another thread may free the block while this one waits to run. */
static bool report_access(enum op op, void *address, void *writes, size_t size, int line)
{
    if (!loaded.instrumented || size == 0 || is_private(address))
        return false;
    if ((uintptr_t)address < NULL_PAGE)
        shim_fault(line, "has a segmentation fault: it follows a null pointer");
    host_call(op, address, writes, (intptr_t)size, NULL, line);
    if (span_holds(loaded.whole, (uintptr_t)address))
        return false;
    heap_check(address, size, line);
    return true;
}

static void require_value(const void *address, size_t size, int line)
{
    if (heap_poisoned(address, size, POISON_FRESH))
        shim_fault(line, "reads memory from malloc that was never initialized");
}

void shim_read(const void *address, size_t size, int line)
{
    report_access(OP_READ, (void *)address, NULL, size, line);
}

void shim_read_value(const void *address, size_t size, int line)
{
    if (report_access(OP_READ, (void *)address, NULL, size, line))
        require_value(address, size, line);
}

void shim_write(void *address, size_t size, int line)
{
    report_access(OP_WRITE, address, NULL, size, line);
}

void shim_atomic(void *address, size_t size, enum atomic_use use, int line)
{
    if (report_access(OP_ATOMIC, address, use == ATOMIC_LOADS ? NULL : address, size, line) &&
        use != ATOMIC_STORES)
        require_value(address, size, line);
}

#define ACCESS_HOOKS(size)                                                                         \
    static void read##size(const void *address)                                                    \
    {                                                                                              \
        shim_read_value(address, size, CALLER);                                                    \
    }                                                                                              \
    static void write##size(void *address)                                                         \
    {                                                                                              \
        shim_write(address, size, CALLER);                                                         \
    }

ACCESS_HOOKS(1)
ACCESS_HOOKS(2)
ACCESS_HOOKS(4)
ACCESS_HOOKS(8)
ACCESS_HOOKS(16)

static void read_range(const void *address, size_t size)
{
    shim_read(address, size, CALLER);
}

static void write_range(void *address, size_t size)
{
    shim_write(address, size, CALLER);
}

/* A volatile access comes to the same hooks as any other. */
#define ACCESS_SHIMS(size)                                                                         \
    SHIM("__tsan_read" #size, read##size), SHIM("__tsan_write" #size, write##size),                \
        SHIM("__tsan_unaligned_read" #size, read##size),                                           \
        SHIM("__tsan_unaligned_write" #size, write##size)

const struct shim access_shims[] = {
    ACCESS_SHIMS(1),
    ACCESS_SHIMS(2),
    ACCESS_SHIMS(4),
    ACCESS_SHIMS(8),
    ACCESS_SHIMS(16),
    SHIM("__tsan_read_range", read_range),
    SHIM("__tsan_write_range", write_range),
    SHIM("__tsan_init __tsan_func_entry __tsan_func_exit", shim_succeed),
    { 0 },
};
