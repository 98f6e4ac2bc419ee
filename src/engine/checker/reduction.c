#include "engine/checker/reduction.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/machine/primitives.h"

/* Bytes are tracked in groups of this size. That may miss a reduction, but is never unsound. */
enum { GRAIN = 4 };

/* A location is an address that means the same in every search: one in a coroutine is its offset
 * there, tagged as the set-up's or as any other thread's. */
#define IN_SET_UP ((uint64_t)1 << 62)
#define IN_THREAD ((uint64_t)1 << 63)

struct usage {
    const struct soft_semaphore *once; /* a global one, whose routine writes it */
    uint32_t locks_missed;             /* the locks that some access did not hold */
    bool accessed, written, shared;
    bool plain, atomic, contested; /* the last: two windows conflicted on it */
    bool primitive, polled, strands;
    bool destroyed, touched_by_others; /* the second by a read or a write */
    bool used_early;                   /* before that routine had ended */
    uint8_t late;                      /* its place in `late_primitives`, plus one; or 0 */
    bool padding[7];                   /* so that memcmp() compares usages */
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

void *reduction_address(const struct coroutines *coroutines, uint64_t location)
{
    const uintptr_t start = location & IN_SET_UP ? (uintptr_t)coroutines->base : 0;
    return (void *)(start + (location & ~IN_SET_UP)); // NOLINT(performance-no-int-to-ptr)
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
        const struct soft_mutex *mutex =
            reduction_address(observer->coroutines, reduction->locks[i]);
        if (mutex->owner == observer->thread->identity)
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

static enum visibility visibility_of(const struct reduction *reduction, const struct usage *usage)
{
    if (!usage->written || !usage->shared)
        return LOCAL;
    if (usage->primitive)
        return VISIBLE;
    if (usage->locks_missed != UINT32_MAX && !reduction->ignores_locks)
        return INVISIBLE;
    if (usage->atomic)
        return usage->plain ? VISIBLE : RACE_FREE;
    return usage->contested ? VISIBLE : IN_WINDOW;
}

/* A primitive that seems to be overwritten gets one more chance: perhaps that was its first write.
 */
static bool takes_as_late(struct reduction *reduction, uint64_t location, struct usage *usage)
{
    if (usage->late || reduction->late_count == MAX_LATE_PRIMITIVES)
        return false;
    reduction->late_primitives[reduction->late_count++] = location / GRAIN;
    *usage = (struct usage){ .primitive = true,
                             .shared = true,
                             .once = usage->once,
                             .used_early = usage->used_early,
                             .late = (uint8_t)reduction->late_count };
    return reduction->refuted = true;
}

/* Whether it is taken to be written once, before any use, and this run has yet to write it. */
static bool awaits_first_write(const struct reduction *reduction, const struct usage *usage)
{
    return usage->late && !usage->written && !(*reduction->initialized >> (usage->late - 1) & 1);
}

static void update(struct reduction *reduction, uint64_t location, struct usage *usage,
                   struct usage next)
{
    if (reduction->frozen)
        return;
    /* Calls modify a primitive, so even a plain read of its bytes conflicts with a write. */
    next.written |= next.primitive && next.accessed;
    const bool overwritten = next.primitive && next.written && next.shared;
    if (overwritten && takes_as_late(reduction, location, usage))
        return;
    reduction->refuted |= usage->late && next.written != usage->written;
    next.polled |= overwritten;
    reduction->overwrites |= overwritten;
    if (overwritten)
        reduction_wake_all(reduction);
    if (next.destroyed && next.touched_by_others)
        reduction_retire_late(reduction);
    if (overwritten && !(location & IN_THREAD) && !reduction->rewrites) {
        reduction->refuted = reduction->rewrites = true;
        reduction_ignore_locks(reduction);
    }
    reduction->refuted |=
        (usage->accessed && visibility_of(reduction, &next) != visibility_of(reduction, usage)) ||
        (usage->primitive && next.polled != usage->polled) || next.strands != usage->strands;
    *usage = next;
}

static bool is_foreign(const struct observer *observer, const void *address)
{
    const int slot = coroutines_owner(observer->coroutines, (uintptr_t)address);
    return slot <= 0 || slot != observer->thread->actor.slot;
}

static const struct coroutine *owner_of(const struct observer *observer, const void *address)
{
    const int slot = coroutines_owner(observer->coroutines, (uintptr_t)address);
    return slot < 0 ? NULL : coroutines_at(observer->coroutines, (size_t)slot);
}

/* Whether `waiter` can do nothing until `holder` gives up a mutex. */
static bool is_held_up(const struct thread *waiter, const struct thread *holder)
{
    const struct call *call = &waiter->host.call;
    const struct soft_mutex *mutex = NULL;
    if (machine_awaits_signal(waiter))
        mutex = call->other;
    else if (call->op == OP_RELOCK || (call->op == OP_LOCK && !call_is_timed(call)))
        mutex = call->object;
    return mutex && mutex->owner == holder->identity;
}

/* Another thread's locals end when it returns, which takes no lock and is no step. */
static bool may_vanish(const struct observer *observer, const void *address)
{
    const struct coroutine *owner = owner_of(observer, address);
    return owner && &owner->thread != observer->thread && (uintptr_t)address < (uintptr_t)owner &&
           (observer->reduction->ignores_locks || !is_held_up(&owner->thread, observer->thread));
}

/* Until a thread stores a pointer to its memory where others can find it, they cannot use it. */
static bool is_unpublished(const struct observer *observer, const void *address)
{
    struct reduction *reduction = observer->reduction;
    const struct coroutine *owner = owner_of(observer, address);
    if (!owner || owner->published || owner->thread.state == THREAD_GONE ||
        owner->thread.kind == THREAD_SET_UP || reduction->hides_pointers)
        return false;
    if (&owner->thread != observer->thread && !reduction->frozen)
        reduction->refuted = reduction->hides_pointers = true;
    return &owner->thread == observer->thread;
}

/* What a pthread_once() routine writes is as if set up beforehand, so long as no other thread comes
 * to it until the routine has ended. Its accesses are visible, so one that could is met in the
 * state before them. True if this is such an access, which is then not counted. */
static bool is_set_up_once(const struct observer *observer, struct usage *usage)
{
    struct reduction *reduction = observer->reduction;
    const struct host *host = &observer->thread->host;
    const struct coroutine *owner = owner_of(observer, host->call.object);
    const bool on_stack = owner && (uintptr_t)host->call.object < (uintptr_t)owner;
    if (!usage->once && host->once && !owner_of(observer, host->once) && !on_stack &&
        host->call.op == OP_WRITE && !reduction->frozen) {
        usage->once = host->once;
        reduction->refuted |= usage->accessed || usage->primitive ||
                              (reduction->swapped_count && !reduction->sets_up_once);
        reduction->sets_up_once = true;
    }
    if (!usage->once || usage->used_early || reduction->rewrites) /* which may reset the once */
        return false;
    if (host->once == usage->once)
        return !call_retires(&host->call);
    if (usage->once->count != 1 && !reduction->frozen)
        reduction->refuted = usage->used_early = true;
    return false;
}

static enum visibility least(enum visibility a, enum visibility b)
{
    return a < b ? a : b;
}

static enum visibility observe_access(const struct observer *observer, size_t size, bool writes)
{
    struct reduction *reduction = observer->reduction;
    const struct call *call = &observer->thread->host.call;
    if (is_unpublished(observer, call->object))
        return LOCAL;
    const uint32_t held = locks_held(observer);
    const uint64_t first = location_of(observer->coroutines, call->object);
    const bool foreign = is_foreign(observer, call->object);
    enum visibility visibility = may_vanish(observer, call->object) ? VISIBLE : LOCAL;
    for (uint64_t location = first - first % GRAIN; location < first + size; location += GRAIN) {
        struct usage *usage = usage_of(reduction, location);
        if (((usage->once || observer->thread->host.once) && is_set_up_once(observer, usage)) ||
            (call->op == OP_WRITE && !call_retires(call) && awaits_first_write(reduction, usage))) {
            visibility = VISIBLE;
            continue;
        }
        struct usage next = *usage;
        next.locks_missed |= ~held;
        next.accessed = true;
        next.written |= writes;
        next.shared |= foreign;
        *(call->op == OP_ATOMIC ? &next.atomic : &next.plain) = true;
        next.touched_by_others |= foreign && op_uses_memory(call->op);
        next.destroyed |= call_destroys(call) && !foreign;
        if (memcmp(usage, &next, sizeof next) != 0)
            update(reduction, location, usage, next);
        visibility = least(visibility, visibility_of(reduction, usage));
    }
    return visibility;
}

/* Whether no thread can tell just when this semaphore or mutex is taken or given up. */
static bool observe_primitive(const struct observer *observer, const void *object, bool polls)
{
    const uint64_t location = location_of(observer->coroutines, object);
    is_unpublished(observer, object);
    struct usage *usage = usage_of(observer->reduction, location);
    if (usage->once)
        is_set_up_once(observer, usage);
    struct usage next = *usage;
    next.primitive = true;
    next.polled |= polls;
    next.accessed |= awaits_first_write(observer->reduction, usage); /* which may yet come */
    next.shared |= is_foreign(observer, object);
    if (memcmp(usage, &next, sizeof next) != 0)
        update(observer->reduction, location, usage, next);
    return !usage->polled && !may_vanish(observer, object);
}

static enum visibility observe_release(const struct observer *observer, const void *object,
                                       bool polls)
{
    return observe_primitive(observer, object, polls) ? INVISIBLE : VISIBLE;
}

/* To unlock a mutex that one does not hold does nothing while it is free, so it matters when. */
static enum visibility observe_unlock(const struct observer *observer,
                                      const struct soft_mutex *mutex)
{
    const bool foreign = mutex->owner != observer->thread->identity;
    /* The machine's warning tells of this for other types. */
    if (foreign && mutex->type == MUTEX_OWNERLESS && !observer->reduction->frozen)
        reduction_ignore_locks(observer->reduction);
    return observe_release(observer, mutex, foreign);
}

enum visibility reduction_observe(struct reduction *reduction, const struct coroutines *coroutines,
                                  const struct thread *thread)
{
    const struct observer observer = { reduction, coroutines, thread };
    const struct call *call = &thread->host.call;
    const bool polls = call_polls(call);
    /* These tell a sleeper from a thread that has been woken for nothing. */
    if (call->op == OP_SIGNAL ||
        (call->op == OP_COND_WAIT && (polls || mutex_is_ordered(call->other))))
        reduction_wake_all(reduction);
    if (call_is_once(call) && ((const struct soft_semaphore *)call->object)->count == 1)
        return observe_release(&observer, call->object, false);
    switch (call->op) {
    case OP_READ:
    case OP_WRITE:
    case OP_ATOMIC:
        return observe_access(&observer, (size_t)call->argument, call_writes(call));
    case OP_SIGNAL:
    case OP_BROADCAST:
        return least(observe_access(&observer, 1, true), INVISIBLE);
    case OP_COND_WAIT: {
        const enum visibility guarded = observe_access(&observer, 1, true);
        return least(observe_unlock(&observer, call->other), guarded);
    }
    case OP_UNLOCK:
        return observe_unlock(&observer, call->object);
    case OP_SEM_POST:
        return observe_release(&observer, call->object, false);
    case OP_RWUNLOCK: { /* it fails if the lock is not held, so then it matters when it is made */
        const struct soft_rwlock *lock = call->object;
        return observe_release(&observer, lock, lock->writer != thread->identity && !lock->readers);
    }
    case OP_LOCK:
    case OP_RELOCK:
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
        return observe_primitive(&observer, call->object, polls) && call->op != OP_RDLOCK
                   ? DEFERRABLE
                   : VISIBLE;
    case OP_BARRIER_WAIT:
        return observe_primitive(&observer, call->object, false) ? RACE_FREE : VISIBLE;
    case OP_BOND_BEGIN:
        return RACE_FREE;
    case OP_BOND_END: /* a release that ends later can only break more rules */
        return DEFERRABLE;
    case OP_BARRIER_RETURN:
        return reduction->returns_late ? VISIBLE : INVISIBLE;
    case OP_BARRIER_OPEN:
    case OP_THREAD_START:
        return INVISIBLE;
    default:
        return call->op == OP_YIELD ? LOCAL : VISIBLE;
    }
}

int reduction_swapped_word(struct reduction *reduction, const struct coroutines *coroutines,
                           const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (call->op != OP_ATOMIC)
        return -1;
    const struct swapped_word word = { location_of(coroutines, call->object),
                                       (size_t)call->argument, false };
    for (int i = 0; i < reduction->swapped_count; i++)
        if (reduction->swapped[i].location == word.location &&
            reduction->swapped[i].size == word.size)
            return reduction->swapped[i].names_threads ? -1 : i;
    if (thread->host.atomic.use != ATOMIC_COMPARES || (word.location & IN_THREAD) ||
        word.size > sizeof(uint64_t) || reduction->swapped_count == MAX_SWAPPED_WORDS ||
        reduction->frozen)
        return -1;
    reduction->refuted = true;
    reduction->swapped[reduction->swapped_count] = word;
    return reduction->swapped_count++;
}

uint64_t reduction_late_written(const struct reduction *reduction,
                                const struct coroutines *coroutines, const struct call *write)
{
    const uint64_t first = location_of(coroutines, write->object);
    uint64_t written = 0;
    for (int i = 0; i < reduction->late_count; i++) {
        const uint64_t start = reduction->late_primitives[i] * GRAIN;
        if (start < first + (uint64_t)write->argument && first < start + GRAIN)
            written |= (uint64_t)1 << i;
    }
    return written;
}

static bool names(const struct call *call, const struct call *retiring)
{
    const uintptr_t start = (uintptr_t)retiring->object, size = (uintptr_t)retiring->argument;
    const uintptr_t object = (uintptr_t)call->object;
    return object - start < size || (uintptr_t)call->other - start < size ||
           (op_uses_memory(call->op) && start - object < (uintptr_t)call->argument);
}

bool reduction_may_retire(struct reduction *reduction, const struct coroutines *coroutines,
                          const struct thread *thread)
{
    const struct observer observer = { reduction, coroutines, thread };
    const struct call *call = &thread->host.call;
    if (!call_retires(call) || reduction->retires_late || is_foreign(&observer, call->object))
        return false;
    const struct thread_table *threads = &thread->machine->threads;
    for (int slot = 0; slot < threads->used; slot++)
        if (threads->slots[slot] != thread && names(&threads->slots[slot]->host.call, call))
            return false;
    reduction->retired_early = true;
    return true;
}

void reduction_retire_late(struct reduction *reduction)
{
    if (reduction->frozen)
        return;
    reduction->refuted |= reduction->retired_early && !reduction->retires_late;
    reduction->retires_late = true;
}

void reduction_begin_late(struct reduction *reduction)
{
    if (!reduction->frozen)
        reduction->refuted = reduction->begins_late = true;
}

void reduction_note_losses(struct reduction *reduction, const struct coroutines *coroutines,
                           const struct leavers *leavers)
{
    if (leavers->lost_barrier && !reduction->returns_late && !reduction->frozen)
        reduction->refuted = reduction->returns_late = true;
    if (leavers->lost_condition) {
        const uint64_t location = location_of(coroutines, leavers->lost_condition);
        struct usage *usage = usage_of(reduction, location), next = *usage;
        next.primitive = next.accessed = next.shared = true;
        update(reduction, location, usage, next);
    }
}

void reduction_note_conflict(struct reduction *reduction, const struct coroutines *coroutines,
                             const void *start, size_t size)
{
    const uint64_t first = location_of(coroutines, start);
    for (uint64_t location = first - first % GRAIN; location < first + size; location += GRAIN) {
        struct usage *usage = usage_of(reduction, location), next = *usage;
        next.contested = true;
        update(reduction, location, usage, next);
    }
}

void reduction_note_overwrite(struct reduction *reduction, const struct coroutines *coroutines,
                              const void *primitive)
{
    const uint64_t location = location_of(coroutines, primitive);
    struct usage *usage = usage_of(reduction, location), next = *usage;
    next.strands = true;
    update(reduction, location, usage, next);
}

bool reduction_may_strand(const struct reduction *reduction, const struct coroutines *coroutines,
                          const void *primitive)
{
    if (!reduction->overwrites)
        return false;
    const int64_t number =
        table_find(&reduction->locations, key_of_word(location_of(coroutines, primitive) / GRAIN));
    return number >= 0 && reduction->usages[number].strands;
}

void reduction_wake_all(struct reduction *reduction)
{
    if (reduction->frozen)
        return;
    reduction->refuted |= reduction->left_asleep && !reduction->wakes_all;
    reduction->wakes_all = true;
}

void reduction_ignore_locks(struct reduction *reduction)
{
    reduction->refuted |= !reduction->ignores_locks;
    reduction->ignores_locks = true;
}

void reduction_free(struct reduction *reduction)
{
    table_clear(&reduction->locations);
    table_clear(&reduction->lone_swaps);
    free(reduction->usages);
}
