#include "program/libc/shim.h"

#include "program/libc/main_thread.h"

#include <stdio.h>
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
        access_shims,          atomic_shims, heap_shims,   process_shims,
        release_shims,         string_shims, sync_shims,   thread_shims,
        spinlock_once_shims,   stdlib_shims, time_shims,   cpp_shims,
        named_semaphore_shims, parse_shims,  system_shims, detach_shims,
        attribute_shims,       format_shims, output_shims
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

void shim_fault_of(enum fault_kind kind, int line, const char *does)
{
    main_thread_before_crash(does, line);
    if (line)
        fault_raise(kind, line, "%s at line %d", does, line);
    fault_raise(kind, 0, "%s", does);
}

void shim_fault(int line, const char *does)
{
    shim_fault_of(FAULT_CRASH, line, does);
}

void shim_fault_in(enum fault_kind kind, int line, const char *does, const char *relation,
                   const void *address)
{
    /* What has no name in the source is described instead, as in "a temporary". */
    const char *name = address ? host_name(address) : NULL;
    if (!name || text_starts_with(name, "a ") || text_starts_with(name, "heap memory"))
        shim_fault_of(kind, line, does);
    const int length = (int)strlen(does), comma = does[length - 1] == ',';
    char words[sizeof(struct fault_report)];
    snprintf(words, sizeof words, "%.*s (%s%s)%s", length - comma, does, relation, name,
             does + length - comma);
    shim_fault_of(kind, line, words);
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
