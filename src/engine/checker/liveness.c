#include "engine/checker/liveness.h"

#include <stdlib.h>

#include "base/memory.h"
#include "program/api/parts.h"
#include "program/api/stack_shadow.h"

/* A primitive keeps its state in its first bytes. */
enum { PRIMITIVE_BYTES = 32 };

/* Two chains of calls may share a site. That only keeps more units live. */
struct site *liveness_site(struct liveness *liveness, const struct coroutine *coroutine)
{
    const struct thread *thread = &coroutine->thread;
    const struct call *call = &thread->host.call;
    const size_t units = coroutine_stack_size(coroutine) / sizeof(stack_unit);
    const uint64_t place[] = {
        units,        call->op,     (uint64_t)call->line,          (uint64_t)call->argument,
        thread->kind, thread->bond, (uint64_t)thread->atom.element
    };
    const size_t known = liveness->numbers.count;
    const uint32_t number = table_number(&liveness->numbers, key_of(place, sizeof place));
    if (number == known) {
        liveness->sites =
            memory_reserve(liveness->sites, &liveness->capacity, known + 1, sizeof(struct site *));
        liveness->sites[number] = memory_new(1, sizeof(struct site) + units);
        liveness->sites[number]->units = units;
    }
    return liveness->sites[number];
}

void liveness_mark_live(struct site *site, size_t unit)
{
    site->live_count += !site->live[unit];
    site->live[unit] = true;
}

static size_t distance_of(const struct coroutine *coroutine, uintptr_t address)
{
    return ((uintptr_t)coroutine - 1 - address) / sizeof(stack_unit);
}

bool liveness_is_exposed(const struct liveness *liveness, const struct coroutine *coroutine,
                         uintptr_t address)
{
    const size_t distance = distance_of(coroutine, address);
    return distance < liveness->exposed_capacity && liveness->exposed[distance];
}

static bool expose(struct liveness *liveness, const struct coroutines *coroutines,
                   const void *object, size_t size)
{
    const uintptr_t start = (uintptr_t)object;
    const int slot = coroutines_owner(coroutines, start);
    const struct coroutine *owner = slot < 0 ? NULL : coroutines_at(coroutines, (size_t)slot);
    if (!owner || !coroutine_stack_holds(owner, start))
        return false;
    liveness->exposed = memory_reserve(liveness->exposed, &liveness->exposed_capacity,
                                       distance_of(owner, start) + 1, sizeof *liveness->exposed);
    bool fresh = false;
    for (uintptr_t at = start - start % sizeof(stack_unit);
         at < start + size && at < (uintptr_t)owner; at += sizeof(stack_unit)) {
        fresh |= !liveness->exposed[distance_of(owner, at)];
        liveness->exposed[distance_of(owner, at)] = true;
    }
    return fresh;
}

bool liveness_expose(struct liveness *liveness, const struct coroutines *coroutines,
                     const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (op_uses_memory(call->op)) {
        const int slot = coroutines_owner(coroutines, (uintptr_t)call->object);
        if (slot < 0 || slot == thread->actor.slot)
            return false;
        const size_t size = (size_t)call->argument;
        struct stack_shadow *shadows = coroutines_at(coroutines, (size_t)slot)->thread.host.shadows;
        const bool fresh = expose(liveness, coroutines, call->object, size);
        return expose(liveness, coroutines, stack_shadow_of(shadows, call->object), size) || fresh;
    }
    if (!op_uses_primitive(call->op))
        return false;
    const bool fresh = expose(liveness, coroutines, call->object, PRIMITIVE_BYTES);
    return (call->op == OP_COND_WAIT &&
            expose(liveness, coroutines, call->other, PRIMITIVE_BYTES)) ||
           fresh;
}

void liveness_free(struct liveness *liveness)
{
    for (size_t i = 0; i < liveness->numbers.count; i++)
        free(liveness->sites[i]);
    table_clear(&liveness->numbers);
    free(liveness->sites);
    free(liveness->exposed);
}
