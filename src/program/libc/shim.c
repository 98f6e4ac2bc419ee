#include "program/libc/shim.h"

#include <string.h>
#include <threads.h>

#include "base/memory.h"
#include "base/text.h"

struct loaded loaded;

const void *const shim_streams[3] = { &shim_streams[0], &shim_streams[1], &shim_streams[2] };

uintptr_t shim_resolve(const char *name)
{
    static const char *const streams[] = { "stdin", "stdout", "stderr" };
    static const struct shim *const tables[] = {
        access_shims, atomic_shims, heap_shims,           process_shims,       release_shims,
        string_shims, sync_shims,   thread_shims,         spinlock_once_shims, stdlib_shims,
        time_shims,   cpp_shims,    named_semaphore_shims
    };
    for (size_t i = 0; i < ARRAY_LEN(streams); i++)
        if (strcmp(name, streams[i]) == 0)
            return (uintptr_t)&shim_streams[i];
    for (size_t i = 0; i < ARRAY_LEN(tables); i++)
        for (const struct shim *shim = tables[i]; shim->names; shim++)
            if (text_has_word(shim->names, name, strlen(name)))
                return (uintptr_t)shim->function;
    return 0;
}

void shim_fault(int line, const char *does)
{
    if (line)
        fault_raise(line, "%s at line %d", does, line);
    fault_raise(0, "%s", does);
}

int shim_succeed(void)
{
    return 0;
}

int shim_c11(int failure)
{
    switch (failure) {
    case 0:
        return thrd_success;
    case EBUSY:
        return thrd_busy;
    case ETIMEDOUT:
        return thrd_timedout;
    default:
        return thrd_error;
    }
}
