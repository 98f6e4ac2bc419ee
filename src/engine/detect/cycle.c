#include "engine/detect/cycle.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/memory.h"
#include "base/span.h"
#include "base/table.h"
#include "engine/machine/primitives.h"

enum {
    SUSPICIOUS_REPEATS = 8,
    /* Repeats asked for each different step. Threads that only read, and wait for locks, do the
     * same in any order. Others may have a way out that needs luck with the timing. */
    USUAL_LAPS = 2,
    TIMING_DEPENDENT_LAPS = 32,
};

/* Sums over bytes, so that a step costs only as much as it touches. */
struct memory_hash {
    uint64_t data, primitives;
};

struct thread_hash {
    uint64_t place; /* its stack and its call */
    uint64_t whole; /* that, and whether it sleeps there; 0 once it has ended */
    struct span stack;
};

struct cycle {
    struct memory_hash memory;
    uint64_t threads_sum;
    struct call call;  /* that is being carried out; zeroed if it is private */
    struct map shared; /* the words that a thread has used outside its own stack */
    struct memory_hash touched;
    bool forgotten; /* during this step */

    /* Each holds the latest time for a hash. */
    struct map states, steps, departures;
    uint64_t now, last_new;
    uint64_t variety; /* different steps since the last new one */
    uint64_t repeats; /* in a row */
    bool timing_dependent;
    struct thread_hash threads[MAX_THREADS]; /* by slot */
};

struct cycle *cycle_new(void)
{
    struct cycle *cycle = memory_new(1, sizeof *cycle);
    cycle->now = 1;
    return cycle;
}

void cycle_free(struct cycle *cycle)
{
    cycle_forget(cycle);
    free(cycle);
}

static void reset_repeats(struct cycle *cycle)
{
    cycle->last_new = cycle->now;
    cycle->variety = cycle->repeats = 0;
    cycle->timing_dependent = false;
}

void cycle_forget(struct cycle *cycle)
{
    map_clear(&cycle->states);
    map_clear(&cycle->steps);
    map_clear(&cycle->departures);
    map_clear(&cycle->shared);
    reset_repeats(cycle);
    cycle->forgotten = true;
}

/* Unsanitized, as the user's file may race on these bytes or have freed them. Freed blocks stay
 * mapped for a while. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t digest(const void *start,
                                                                         size_t size)
{
    uint64_t sum = 0;
    for (const unsigned char *at = start; size > 0; at++, size--)
        sum += map_key((uintptr_t)at, *at);
    return sum;
}

/* Who holds a mutex shows in that thread's hash. Leaving it out keeps the memory hashes few. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t
digest_mutex(const struct soft_mutex *mutex)
{
    return map_key((uintptr_t)mutex, mutex->owner != 0);
}

__attribute__((no_sanitize("address", "thread"))) static uint64_t
digest_rwlock(const struct soft_rwlock *lock)
{
    return map_key((uintptr_t)lock, lock->writer ? UINT64_MAX : (uint64_t)lock->readers);
}

static struct memory_hash touched_by(const struct call *call)
{
    if (op_uses_rwlock(call->op))
        return (struct memory_hash){ .primitives = digest_rwlock(call->object) };
    switch (call->op) {
    case OP_WRITE:
    case OP_ATOMIC:
        return (struct memory_hash){ .data = digest(call->object, (size_t)call->argument) };
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_SEM_POST:
        return (struct memory_hash){ .primitives = digest(call->object, sizeof(int)) };
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_RELOCK:
    case OP_UNLOCK:
        return (struct memory_hash){ .primitives = digest_mutex(call->object) };
    case OP_COND_WAIT:
        return (struct memory_hash){ .primitives = digest_mutex(call->other) };
    default:
        return (struct memory_hash){ 0, 0 };
    }
}

/* A thread's own hash covers its locals. In the hash of memory they would make each lap look new,
 * since a frame is filled afresh with no step. True if the call uses a local that no other
 * thread has; any other memory is noted as shared. */
static bool stays_private(struct cycle *cycle, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (!op_uses_memory(call->op))
        return false;
    const uintptr_t start = (uintptr_t)call->object, end = start + (uintptr_t)call->argument;
    const bool own = span_holds(cycle->threads[thread->actor.slot].stack, start);
    for (uintptr_t word = start / sizeof word; word * sizeof word < end; word++)
        if (!own)
            map_put(&cycle->shared, map_key(word, 0), 1);
        else if (map_get(&cycle->shared, map_key(word, 0)))
            return false;
    return own;
}

static uint64_t step_key(const struct cycle *cycle, const struct thread *thread)
{
    return map_key(cycle->threads[thread->actor.slot].whole,
                   cycle->memory.data + cycle->memory.primitives);
}

static uint64_t departure_key(const struct cycle *cycle, const struct thread *thread)
{
    return map_key(cycle->threads[thread->actor.slot].place, cycle->memory.data);
}

static enum freshness freshness(const struct cycle *cycle, uint64_t time)
{
    if (time == 0)
        return FRESH_NEVER_TRIED;
    return time < cycle->last_new ? FRESH_NOT_LATELY : FRESH_JUST_TRIED;
}

enum freshness cycle_step_freshness(const struct cycle *cycle, const struct thread *thread)
{
    return freshness(cycle, map_get(&cycle->steps, step_key(cycle, thread)));
}

enum freshness cycle_wake_freshness(const struct cycle *cycle, const struct thread *sleeper)
{
    return freshness(cycle, map_get(&cycle->departures, departure_key(cycle, sleeper)));
}

void cycle_before(struct cycle *cycle, const struct thread *thread)
{
    const enum freshness fresh =
        freshness(cycle, map_put(&cycle->steps, step_key(cycle, thread), ++cycle->now));
    if (fresh == FRESH_NEVER_TRIED)
        reset_repeats(cycle);
    cycle->variety += fresh != FRESH_JUST_TRIED;
    cycle->repeats = fresh == FRESH_JUST_TRIED ? cycle->repeats + 1 : 0;

    cycle->call = stays_private(cycle, thread) ? (struct call){ 0 } : thread->host.call;
    cycle->touched = touched_by(&cycle->call);
    cycle->forgotten = false;
    cycle->timing_dependent |= call_polls(&cycle->call);
}

bool cycle_after(struct cycle *cycle)
{
    /* If the thread has ended, what it touched may have gone with its stack. */
    if (!cycle->forgotten) {
        const struct memory_hash touched = touched_by(&cycle->call);
        cycle->timing_dependent |= touched.data != cycle->touched.data;
        cycle->memory.data += touched.data - cycle->touched.data;
        cycle->memory.primitives += touched.primitives - cycle->touched.primitives;
    }
    const uint64_t state = cycle->memory.data + cycle->memory.primitives + cycle->threads_sum;
    return map_put(&cycle->states, state, cycle->now) != 0;
}

void cycle_changed(struct cycle *cycle, const struct thread *thread, const void *stack, size_t size)
{
    struct thread_hash *hash = &cycle->threads[thread->actor.slot];
    struct thread_hash next = { .stack = { (uintptr_t)stack, (uintptr_t)stack + size } };
    if (thread->state == THREAD_GONE) {
        cycle_forget(cycle);
    } else {
        const uint64_t who = map_key(thread->identity, (uint64_t)thread->result);
        const uint64_t call = XXH3_64bits_withSeed(&thread->host, sizeof thread->host, who);
        next.place = XXH3_64bits_withSeed(stack, size, call);
        next.whole = map_key(next.place, thread->state);
        if (next.place != hash->place)
            map_put(&cycle->departures, departure_key(cycle, thread), cycle->now);
    }
    cycle->threads_sum += next.whole - hash->whole;
    *hash = next;
}

bool cycle_suspected(const struct cycle *cycle)
{
    return cycle->repeats >= SUSPICIOUS_REPEATS;
}

bool cycle_closed(const struct cycle *cycle)
{
    return cycle->repeats >=
           SUSPICIOUS_REPEATS +
               cycle->variety * (cycle->timing_dependent ? TIMING_DEPENDENT_LAPS : USUAL_LAPS);
}
