#include "engine/checker/reduction.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/primitives.h"

/* Bytes are tracked in groups of this size. That may miss a reduction, but is never unsound. */
enum { GRAIN = 4 };

/* A location is an address that means the same in every search: one in a coroutine is its offset
 * there, tagged as the set-up's or as any other thread's. */
#define IN_SET_UP ((uint64_t)1 << 62)
#define IN_THREAD ((uint64_t)1 << 63)

struct usage {
    uint32_t locks_missed; /* the locks that some access did not hold */
    bool accessed, written, shared;
    bool primitive, polled;
};

struct observer {
    struct reduction *reduction;
    const struct coroutines *coroutines;
    const struct thread *thread;
};

static uint64_t location_of(const struct coroutines *coroutines, const void *address)
{
    const int slot = coroutines_owner(coroutines, (uintptr_t)address);
    if (slot < 0)
        return (uintptr_t)address;
    return ((uintptr_t)address - (uintptr_t)coroutines->base) % coroutines->stride |
           (slot == 0 ? IN_SET_UP : IN_THREAD);
}

static struct usage *usage_of(struct reduction *reduction, uint64_t location)
{
    const uint32_t number = table_number(&reduction->locations, key_of_word(location / GRAIN));
    reduction->usages = memory_reserve(reduction->usages, &reduction->capacity, number + 1U,
                                       sizeof *reduction->usages);
    return &reduction->usages[number];
}

static uint32_t locks_held(const struct observer *observer)
{
    const struct reduction *reduction = observer->reduction;
    uint32_t held = 0;
    for (int i = 0; i < reduction->lock_count && !reduction->ignores_locks; i++) {
        const uint64_t location = reduction->locks[i];
        const uintptr_t address =
            (uintptr_t)(location & IN_SET_UP
                            ? (uintptr_t)observer->coroutines->base + (location & ~IN_SET_UP)
                            : location);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
        if (((const struct soft_mutex *)address)->owner == observer->thread->identity)
            held |= (uint32_t)1 << i;
    }
    return held;
}

static void note_lock(struct reduction *reduction, uint64_t location)
{
    for (int i = 0; i < reduction->lock_count; i++)
        if (reduction->locks[i] == location)
            return;
    if (!(location & IN_THREAD) && reduction->lock_count < MAX_LOCKS && !reduction->frozen)
        reduction->locks[reduction->lock_count++] = location;
}

static bool is_private(const struct reduction *reduction, const struct usage *usage)
{
    if (!usage->written || !usage->shared)
        return true;
    return !usage->primitive && usage->locks_missed != UINT32_MAX && !reduction->ignores_locks;
}

static void update(struct reduction *reduction, uint64_t location, struct usage *usage,
                   struct usage next)
{
    if (reduction->frozen)
        return;
    /* Calls modify a primitive, so even a plain read of its bytes conflicts with a write. */
    next.written |= next.primitive && next.accessed;
    const bool overwritten = next.primitive && next.written && next.shared;
    next.polled |= overwritten;
    if (overwritten && !(location & IN_THREAD) && !reduction->rewrites) {
        reduction->rewrites = true;
        reduction_ignore_locks(reduction);
    }
    reduction->refuted |= (is_private(reduction, usage) && !is_private(reduction, &next)) ||
                          (next.polled && !usage->polled);
    *usage = next;
}

static bool is_foreign(const struct observer *observer, const void *address)
{
    const int slot = coroutines_owner(observer->coroutines, (uintptr_t)address);
    return slot <= 0 || slot != observer->thread->actor.slot;
}

/* Another thread's locals end when it returns, which takes no lock and is no step. */
static bool on_other_stack(const struct observer *observer, const void *address)
{
    const int slot = coroutines_owner(observer->coroutines, (uintptr_t)address);
    return slot >= 0 && slot != observer->thread->actor.slot &&
           (uintptr_t)address < (uintptr_t)coroutines_at(observer->coroutines, (size_t)slot);
}

static bool observe_access(const struct observer *observer, const void *address, size_t size,
                           bool writes)
{
    struct reduction *reduction = observer->reduction;
    const uint32_t held = locks_held(observer);
    const uint64_t first = location_of(observer->coroutines, address);
    const bool foreign = is_foreign(observer, address);
    bool invisible = !on_other_stack(observer, address);
    for (uint64_t location = first - first % GRAIN; location < first + size; location += GRAIN) {
        struct usage *usage = usage_of(reduction, location), next = *usage;
        next.locks_missed |= ~held;
        next.accessed = true;
        next.written |= writes;
        next.shared |= foreign;
        update(reduction, location, usage, next);
        invisible &= is_private(reduction, usage);
    }
    return invisible;
}

/* Whether giving this semaphore or mutex up can be done at once. */
static bool observe_primitive(const struct observer *observer, const void *object, bool polls)
{
    const uint64_t location = location_of(observer->coroutines, object);
    struct usage *usage = usage_of(observer->reduction, location), next = *usage;
    next.primitive = true;
    next.polled |= polls;
    next.shared |= is_foreign(observer, object);
    update(observer->reduction, location, usage, next);
    return !usage->polled && !on_other_stack(observer, object);
}

/* To unlock a mutex that one does not hold does nothing while it is free, so it matters when. */
static bool observe_unlock(const struct observer *observer, const struct soft_mutex *mutex)
{
    return observe_primitive(observer, mutex, mutex->owner != observer->thread->identity);
}

bool reduction_observe(struct reduction *reduction, const struct coroutines *coroutines,
                       const struct thread *thread)
{
    const struct observer observer = { reduction, coroutines, thread };
    const struct call *call = &thread->host.call;
    const bool tries = op_tries(call->op) || call->op == OP_SEM_GETVALUE;
    switch (call->op) {
    case OP_READ:
    case OP_WRITE:
    case OP_ATOMIC:
        return observe_access(&observer, call->object, (size_t)call->argument, call_writes(call));
    case OP_SIGNAL:
    case OP_BROADCAST:
        return observe_access(&observer, call->object, 1, true);
    case OP_COND_WAIT: {
        const bool guarded = observe_access(&observer, call->object, 1, true);
        return observe_unlock(&observer, call->other) && guarded;
    }
    case OP_UNLOCK:
        return observe_unlock(&observer, call->object);
    case OP_SEM_POST:
        return observe_primitive(&observer, call->object, false);
    case OP_RWUNLOCK: { /* it fails if the lock is not held, so then it matters when it is made */
        const struct soft_rwlock *lock = call->object;
        return observe_primitive(&observer, lock,
                                 lock->writer != thread->identity && !lock->readers);
    }
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_WRLOCK: /* a writer holds the lock as if it were a mutex */
    case OP_TRYWRLOCK:
        note_lock(reduction, location_of(coroutines, call->object));
        /* fall through */
    case OP_RDLOCK:
    case OP_TRYRDLOCK:
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_SEM_GETVALUE:
        observe_primitive(&observer, call->object, tries || call_is_timed(call));
        return false;
    case OP_BARRIER_WAIT:
        observe_primitive(&observer, call->object, false);
        return false;
    default:
        return call->op == OP_BARRIER_OPEN || call->op == OP_BARRIER_RETURN ||
               call->op == OP_THREAD_START || call->op == OP_YIELD;
    }
}

void reduction_ignore_locks(struct reduction *reduction)
{
    reduction->refuted |= !reduction->ignores_locks;
    reduction->ignores_locks = true;
}

void reduction_free(struct reduction *reduction)
{
    table_clear(&reduction->locations);
    free(reduction->usages);
}
