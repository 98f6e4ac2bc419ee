#include "engine/detect/cycle.h"

#include <stdlib.h>
#include <xxhash.h>

#include "base/map.h"
#include "base/memory.h"
#include "engine/machine/primitives.h"

enum {
    SUSPICIOUS_REPEATS = 8,
    /* Repeats asked for each different step. Threads that only read, and wait for locks, do the
     * same in any order. Others may have a way out that needs luck with the timing. */
    CALM_LAPS = 2,
    LIVELY_LAPS = 32,
};

/* Sums over bytes, so that a step costs only as much as it touches. */
struct world {
    uint64_t data, primitives;
};

struct pose {
    uint64_t place; /* its stack and its call */
    uint64_t whole; /* that, and whether it sleeps there; 0 once it has ended */
};

struct cycle {
    struct world world;
    uint64_t poses_sum;
    struct call call; /* that is being carried out */
    struct world touched;
    bool forgotten; /* during this step */

    /* Each holds the latest time for a hash. */
    struct map states, steps, departures;
    uint64_t now, last_new;
    uint64_t variety; /* different steps since the last new one */
    uint64_t repeats; /* in a row */
    bool lively;
    struct pose poses[MAX_THREADS]; /* by slot */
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

static void begin_stretch(struct cycle *cycle)
{
    cycle->last_new = cycle->now;
    cycle->variety = cycle->repeats = 0;
    cycle->lively = false;
}

void cycle_forget(struct cycle *cycle)
{
    map_clear(&cycle->states);
    map_clear(&cycle->steps);
    map_clear(&cycle->departures);
    begin_stretch(cycle);
    cycle->forgotten = true;
}

/* These bytes are the user's, so a sanitizer has no say. Freed, they stay mapped for a while. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t digest(const void *start,
                                                                         size_t size)
{
    uint64_t sum = 0;
    for (const unsigned char *at = start; size > 0; at++, size--)
        sum += map_key((uintptr_t)at, *at);
    return sum;
}

/* Who holds a mutex shows in that thread's pose. Leaving it out keeps the worlds few. */
__attribute__((no_sanitize("address", "thread"))) static uint64_t
digest_mutex(const struct soft_mutex *mutex)
{
    return map_key((uintptr_t)mutex, mutex->owner != 0);
}

static struct world touched_by(const struct call *call)
{
    switch (call->op) {
    case OP_WRITE:
    case OP_ATOMIC:
        return (struct world){ .data = digest(call->object, (size_t)call->argument) };
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_SEM_POST:
        return (struct world){ .primitives = digest(call->object, sizeof(int)) };
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_RELOCK:
    case OP_UNLOCK:
        return (struct world){ .primitives = digest_mutex(call->object) };
    case OP_COND_WAIT:
        return (struct world){ .primitives = digest_mutex(call->other) };
    default:
        return (struct world){ 0, 0 };
    }
}

static uint64_t step_key(const struct cycle *cycle, const struct thread *thread)
{
    return map_key(cycle->poses[thread->actor.slot].whole,
                   cycle->world.data + cycle->world.primitives);
}

static uint64_t departure_key(const struct cycle *cycle, const struct thread *thread)
{
    return map_key(cycle->poses[thread->actor.slot].place, cycle->world.data);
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

void cycle_before(struct cycle *cycle, const struct thread *mover)
{
    const enum freshness fresh =
        freshness(cycle, map_put(&cycle->steps, step_key(cycle, mover), ++cycle->now));
    if (fresh == FRESH_NEVER_TRIED)
        begin_stretch(cycle);
    cycle->variety += fresh != FRESH_JUST_TRIED;
    cycle->repeats = fresh == FRESH_JUST_TRIED ? cycle->repeats + 1 : 0;

    cycle->call = mover->host.call;
    cycle->touched = touched_by(&cycle->call);
    cycle->forgotten = false;
    const enum op op = cycle->call.op;
    cycle->lively |= op == OP_SEM_TRYWAIT || op == OP_TRYLOCK || op == OP_SEM_GETVALUE ||
                     (op_uses_primitive(op) && cycle->call.argument == CALL_TIMED);
}

bool cycle_after(struct cycle *cycle)
{
    /* If the thread has ended, what it touched may have gone with its stack. */
    if (!cycle->forgotten) {
        const struct world touched = touched_by(&cycle->call);
        cycle->lively |= touched.data != cycle->touched.data;
        cycle->world.data += touched.data - cycle->touched.data;
        cycle->world.primitives += touched.primitives - cycle->touched.primitives;
    }
    const uint64_t state = cycle->world.data + cycle->world.primitives + cycle->poses_sum;
    return map_put(&cycle->states, state, cycle->now) != 0;
}

void cycle_changed(struct cycle *cycle, const struct thread *thread, const void *stack, size_t size)
{
    struct pose *pose = &cycle->poses[thread->actor.slot];
    struct pose next = { 0, 0 };
    if (thread->state == THREAD_GONE) {
        cycle_forget(cycle);
    } else {
        const uint64_t who = map_key(thread->identity, (uint64_t)thread->result);
        const uint64_t call = XXH3_64bits_withSeed(&thread->host, sizeof thread->host, who);
        next.place = XXH3_64bits_withSeed(stack, size, call);
        next.whole = map_key(next.place, thread->state);
        if (next.place != pose->place)
            map_put(&cycle->departures, departure_key(cycle, thread), cycle->now);
    }
    cycle->poses_sum += next.whole - pose->whole;
    *pose = next;
}

bool cycle_suspected(const struct cycle *cycle)
{
    return cycle->repeats >= SUSPICIOUS_REPEATS;
}

bool cycle_closed(const struct cycle *cycle)
{
    return cycle->repeats >=
           SUSPICIOUS_REPEATS + cycle->variety * (cycle->lively ? LIVELY_LAPS : CALM_LAPS);
}
