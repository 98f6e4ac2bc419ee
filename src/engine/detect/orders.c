#include "engine/detect/orders.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/table.h"
#include "engine/machine/machine.h"

enum { BUFFERED = 4, BYPASSES = 64 };

/* A load that may be made before an earlier store of the same thread is seen by others. */
struct bypass {
    const void *stored, *loaded;
    struct epoch when;
    int line;
};

struct order_thread {
    struct {
        const void *object;
        bool strict;
    } stores[BUFFERED];            /* the latest since the thread last fenced; newest first */
    struct bypass loads[BUFFERED]; /* by its last load, which it may yet repeat */
    int weak_line;                 /* of its latest atomic that acquires nothing */
};

struct orders {
    void (*found)(void *context, int line, const char *reason);
    void *context;
    struct races *races;
    bool done;
    char reason[200];
    int weak_line, weak_store_line;       /* of anybody's latest that is not seq_cst; relaxed */
    struct epoch ends[2][MAX_GROUP_SIZE]; /* of the releases of the last two molecules */
    uint64_t end_count;
    struct bypass bypasses[BYPASSES]; /* acted on; a ring */
    size_t bypass_count;
    struct table pairs; /* of objects, where such a load raced with a store */
    struct order_thread threads[MAX_THREADS];
};

static void report(struct orders *orders, int line)
{
    if (orders->done || !line)
        return;
    orders->done = true;
    orders->found(orders->context, line, orders->reason);
}

static int suspect(const struct orders *orders, struct actor thread)
{
    const int own = orders->threads[thread.slot].weak_line;
    return orders->weak_store_line ? orders->weak_store_line : own ? own : orders->weak_line;
}

static void on_race(void *context, const struct race *race)
{
    struct orders *orders = context;
    if (orders->done)
        return;
    snprintf(orders->reason, sizeof orders->reason,
             "a memory order is too weak to order the accesses at lines %d and %d; use acquire "
             "and release, or seq_cst",
             race->other_line, race->line);
    report(orders, suspect(orders, race->thread));
}

struct orders *orders_new(void (*found)(void *context, int line, const char *reason), void *context)
{
    struct orders *orders = memory_new(1, sizeof *orders);
    orders->found = found;
    orders->context = context;
    orders->races = races_new(on_race, orders);
    races_heed_orders(orders->races);
    return orders;
}

void orders_free(struct orders *orders)
{
    if (!orders)
        return;
    races_free(orders->races);
    table_clear(&orders->pairs);
    free(orders);
}

static void check_release(struct orders *orders, const struct thread *thread)
{
    const uint64_t size = (uint64_t)thread->host.problem->molecule.size;
    const uint64_t molecule = orders->end_count / size;
    if (thread->host.call.op == OP_BOND_END) {
        orders->ends[molecule % 2][orders->end_count++ % size] = races_now(orders->races, thread);
        return;
    }
    for (size_t i = 0; molecule && i < size && !orders->done; i++)
        if (!races_follows(orders->races, thread, orders->ends[(molecule - 1) % 2][i])) {
            snprintf(orders->reason, sizeof orders->reason,
                     "a memory order is too weak to put one molecule's releases before the "
                     "next's; use acquire and release, or seq_cst");
            report(orders, suspect(orders, thread->actor));
        }
}

static struct key key_of_pair(const void *first, const void *second)
{
    const void *const pair[] = { first, second };
    return key_of((const void *)pair, sizeof pair);
}

static void check_store(struct orders *orders, const struct thread *thread)
{
    for (size_t i = 0; i < BYPASSES; i++) {
        const struct bypass *bypass = &orders->bypasses[i];
        if (bypass->loaded == thread->host.call.object &&
            !races_follows(orders->races, thread, bypass->when))
            table_number(&orders->pairs, key_of_pair(bypass->stored, bypass->loaded));
    }
}

/* Another thread stored what this loads, and went on because it did not see what this has stored.
 * If this load may miss that store too, both go on. */
static void check_load(struct orders *orders, const struct bypass *load)
{
    if (orders->done || table_find(&orders->pairs, key_of_pair(load->loaded, load->stored)) < 0)
        return;
    snprintf(orders->reason, sizeof orders->reason,
             "a memory order is too weak to keep a load after the store before it; use seq_cst");
    report(orders, load->line);
}

/* A thread that goes back to the same load was only waiting, which a stale value cannot harm. */
static void settle_loads(struct orders *orders, struct order_thread *self, const struct call *call)
{
    for (size_t i = 0; i < BUFFERED && call->op != OP_YIELD; i++) {
        const struct bypass load = self->loads[i];
        self->loads[i].loaded = NULL;
        if (load.loaded && (call->op != OP_ATOMIC || call->other || call->line != load.line))
            orders->bypasses[orders->bypass_count++ % BYPASSES] = load;
    }
}

static void follow_atomic(struct orders *orders, const struct thread *thread)
{
    struct order_thread *self = &orders->threads[thread->actor.slot];
    const struct call *call = &thread->host.call;
    const struct atomic_call *atomic = &thread->host.atomic;
    const bool strict = atomic->order == __ATOMIC_SEQ_CST;
    if (!strict)
        orders->weak_line = call->line;
    if (atomic->use != ATOMIC_STORES && !order_acquires(atomic->order))
        self->weak_line = call->line;
    if (atomic->use == ATOMIC_STORES && !order_releases(atomic->order))
        orders->weak_store_line = call->line;
    if (call->other) {
        check_store(orders, thread);
        for (size_t i = BUFFERED - 1; i > 0; i--)
            self->stores[i] = self->stores[i - 1];
        self->stores[0].object = atomic->use == ATOMIC_STORES ? call->object : NULL;
        self->stores[0].strict = strict;
        return;
    }
    for (size_t i = 0; i < BUFFERED; i++)
        if (self->stores[i].object && self->stores[i].object != call->object &&
            !(strict && self->stores[i].strict)) {
            self->loads[i] = (struct bypass){ self->stores[i].object, call->object,
                                              races_now(orders->races, thread), call->line };
            check_load(orders, &self->loads[i]);
        }
}

void orders_step(struct orders *orders, const struct thread *thread)
{
    if (orders->done)
        return;
    if (thread) {
        struct order_thread *self = &orders->threads[thread->actor.slot];
        const enum op op = thread->host.call.op;
        settle_loads(orders, self, &thread->host.call);
        if (op_uses_primitive(op) || (thread->host.atomic.fences & 1U << __ATOMIC_SEQ_CST))
            for (size_t i = 0; i < BUFFERED; i++)
                self->stores[i].object = NULL;
        if (op == OP_BOND_BEGIN || op == OP_BOND_END)
            check_release(orders, thread);
        else if (op == OP_ATOMIC)
            follow_atomic(orders, thread);
    }
    races_step(orders->races, thread);
}

void orders_changed(struct orders *orders, const struct thread *thread)
{
    if (orders->done)
        return;
    races_changed(orders->races, thread);
    if (thread->state == THREAD_GONE)
        orders->threads[thread->actor.slot] = (struct order_thread){ 0 };
}

void orders_forget(struct orders *orders, const void *start, size_t size)
{
    races_forget(orders->races, start, size);
}

void orders_excuse(struct orders *orders)
{
    orders->done = true;
}
