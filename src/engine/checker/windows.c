#include "engine/checker/windows.h"

#include "base/memory.h"

static bool covers(const struct window_access *known, const struct window_access *access)
{
    return known->start == access->start && known->size == access->size &&
           known->writes >= access->writes;
}

void windows_add(struct windows *windows, struct window_access access)
{
    for (size_t i = windows->count; i-- && windows->accesses[i].mover == access.mover;)
        if (covers(&windows->accesses[i], &access))
            return;
    windows->accesses =
        memory_reserve(windows->accesses, &windows->capacity, windows->count + 1, sizeof access);
    windows->accesses[windows->count++] = access;
}

void windows_add_twin(struct windows *windows, size_t first, const struct coroutines *coroutines)
{
    for (size_t i = first, end = windows->count; i < end; i++) {
        struct window_access access = windows->accesses[i];
        access.mover += (int)coroutines->count + MAX_ELEMENTS;
        if (!access.own)
            windows_add(windows, access);
    }
}

void windows_compare(const struct windows *windows, struct reduction *reduction,
                     const struct coroutines *coroutines)
{
    if (!windows->count)
        return;
    const struct window_access *end = windows->accesses + windows->count;
    for (const struct window_access *a = windows->accesses; a < end; a++)
        for (const struct window_access *b = windows->accesses; a->writes && b < end; b++) {
            if (a->mover == b->mover || (a->guard && a->guard == b->guard))
                continue;
            const char *start = a->start > b->start ? a->start : b->start;
            const char *a_end = a->start + a->size, *b_end = b->start + b->size;
            if (start < a_end && start < b_end)
                reduction_note_conflict(reduction, coroutines, start,
                                        (size_t)((a_end < b_end ? a_end : b_end) - start));
        }
}
