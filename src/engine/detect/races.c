#include "engine/detect/races.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/table.h"
#include "engine/machine/machine.h"
#include "engine/machine/rwlock.h"

enum {
    LANES = 64, /* of a clock; threads take them in turn, and two that share one never race */
    WORD = 8,
    RECORDS = 6,        /* accesses remembered for each word */
    MOST_WORDS = 16384, /* past this many, all are forgotten */
    LONGEST_ACCESS = 4096,
};

struct vector_clock {
    uint64_t lanes[LANES];
};

struct pending_access {
    uintptr_t start, end; /* equal for none */
    bool writes, atomic;
};

struct past_access {
    uint64_t time;
    struct actor thread;
    int line;
    uint8_t lane, bytes; /* a mask within the word; 0 for no record */
    bool writes, atomic;
};

/* The clocks that a primitive or an atomic passes from thread to thread. */
struct sync_clocks {
    struct vector_clock released; /* by posts, unlocks and stores */
    struct vector_clock
        touched; /* by any call: even a try that fails learns that somebody was there */
};

struct shadow_word {
    uintptr_t word;
    struct past_access records[RECORDS];
    unsigned evictions;
    struct sync_clocks *sync;
};

struct fence_clocks {
    struct vector_clock read;   /* what its next acquire fence will acquire */
    struct vector_clock fenced; /* its own at its last release fence */
};

struct race_thread {
    struct vector_clock clock;
    const struct thread *thread;      /* NULL once it has ended */
    struct pending_access pending[2]; /* a condition wait has two objects */
    int active;                       /* its index in `active` plus one, or 0 */
    uint8_t lane;
    struct fence_clocks *fences; /* only if orders are heeded */
};

struct races {
    bool heeds_orders;
    void (*found)(void *context, const struct race *race);
    void *context;
    struct map reported; /* pairs of lines */
    struct table index;  /* a word's number is its position in `shadows` */
    struct shadow_word *shadows;
    size_t capacity;
    struct vector_clock latest; /* the last time issued in each lane */
    struct vector_clock set_up; /* where an atom starts */
    struct vector_clock
        inherited; /* the stepping thread's, for the threads that it wakes or starts */
    unsigned started;
    int active_count, writers; /* threads before or in an access; and how many of them write */
    struct race_thread *active[MAX_THREADS];
    struct race_thread threads[MAX_THREADS]; /* by slot */
};

struct races *races_new(void (*found)(void *context, const struct race *race), void *context)
{
    struct races *races = memory_new(1, sizeof *races);
    races->found = found;
    races->context = context;
    return races;
}

/* Sync clocks may be dropped only together with every access that they put in order. */
static void forget_all(struct races *races)
{
    for (size_t i = 0; i < races->index.count; i++)
        free(races->shadows[i].sync);
    table_clear(&races->index);
}

void races_free(struct races *races)
{
    forget_all(races);
    for (int slot = 0; slot < MAX_THREADS; slot++)
        free(races->threads[slot].fences);
    map_clear(&races->reported);
    free(races->shadows);
    free(races);
}

static void clear_shadow(struct shadow_word *shadow)
{
    free(shadow->sync);
    *shadow = (struct shadow_word){ .word = shadow->word };
}

void races_forget(struct races *races, const void *start, size_t size)
{
    const uintptr_t first = (uintptr_t)start / WORD;
    const size_t words = ((uintptr_t)start + size + WORD - 1) / WORD - first;
    if (words > races->index.count) {
        for (size_t i = 0; i < races->index.count; i++)
            if (races->shadows[i].word - first < words)
                clear_shadow(&races->shadows[i]);
        return;
    }
    for (size_t i = 0; i < words; i++) {
        const int64_t number = table_find(&races->index, key_of_word(first + i));
        if (number >= 0)
            clear_shadow(&races->shadows[number]);
    }
}

static struct shadow_word *shadow_of(struct races *races, uintptr_t word)
{
    const size_t known = races->index.count;
    const size_t number = table_number(&races->index, key_of_word(word));
    if (number == known) {
        races->shadows =
            memory_reserve(races->shadows, &races->capacity, known + 1, sizeof *races->shadows);
        races->shadows[number] = (struct shadow_word){ .word = word };
    }
    return &races->shadows[number];
}

static struct sync_clocks *sync_of(struct races *races, const void *object)
{
    struct shadow_word *shadow = shadow_of(races, (uintptr_t)object / WORD);
    if (!shadow->sync)
        shadow->sync = memory_new(1, sizeof *shadow->sync);
    return shadow->sync;
}

static void clock_join(struct vector_clock *clock, const struct vector_clock *from)
{
    for (int lane = 0; lane < LANES; lane++)
        if (from->lanes[lane] > clock->lanes[lane])
            clock->lanes[lane] = from->lanes[lane];
}

static void tick(struct races *races, struct race_thread *self)
{
    self->clock.lanes[self->lane] = ++races->latest.lanes[self->lane];
}

static void synchronize(struct races *races, const struct thread *thread,
                        struct vector_clock *clock)
{
    const struct call *call = &thread->host.call;
    const enum op op = call->op;
    const bool times_out = thread->state == THREAD_ASLEEP;
    struct sync_clocks *sync = sync_of(races, op == OP_COND_WAIT ? call->other : call->object);
    /* A writer comes after all who held the lock, and a reader only after the writers. */
    const bool writer_leaves =
        op == OP_RWUNLOCK && ((const struct soft_rwlock *)call->object)->writer;
    if (times_out || op_tries(op) || op == OP_SEM_GETVALUE || op == OP_WRLOCK)
        clock_join(clock, &sync->touched);
    else if (op != OP_SEM_POST && op != OP_UNLOCK && op != OP_COND_WAIT && op != OP_RWUNLOCK)
        clock_join(clock, &sync->released);

    if (op == OP_SEM_POST || op == OP_UNLOCK || op == OP_COND_WAIT || op == OP_BARRIER_WAIT ||
        writer_leaves || (op == OP_ATOMIC && call->other))
        clock_join(&sync->released, clock);
    clock_join(&sync->touched, clock);
}

static void synchronize_as_written(struct races *races, struct race_thread *self)
{
    const struct host *host = &self->thread->host;
    const bool fails = host->atomic.use == ATOMIC_COMPARES && !machine_would_swap(self->thread);
    const int order = fails ? host->atomic.failure_order : host->atomic.order;
    struct sync_clocks *sync = sync_of(races, host->call.object);
    if (host->atomic.use != ATOMIC_STORES)
        clock_join(order_acquires(order) ? &self->clock : &self->fences->read, &sync->released);
    if (host->call.other && !fails)
        clock_join(&sync->released, order_releases(order) ? &self->clock : &self->fences->fenced);
}

static void pass_fences(struct races *races, struct race_thread *self)
{
    for (int order = 0; order <= __ATOMIC_SEQ_CST; order++) {
        if (!(self->thread->host.atomic.fences & 1U << order))
            continue;
        if (order_acquires(order))
            clock_join(&self->clock, &self->fences->read);
        if (order_releases(order))
            self->fences->fenced = self->clock;
        tick(races, self);
    }
}

void races_heed_orders(struct races *races)
{
    races->heeds_orders = true;
}

struct epoch races_now(const struct races *races, const struct thread *thread)
{
    const struct race_thread *self = &races->threads[thread->actor.slot];
    return (struct epoch){ self->clock.lanes[self->lane], self->lane };
}

bool races_follows(const struct races *races, const struct thread *thread, struct epoch epoch)
{
    return epoch.time <= races->threads[thread->actor.slot].clock.lanes[epoch.lane];
}

void races_step(struct races *races, const struct thread *thread)
{
    if (races->index.count > MOST_WORDS)
        forget_all(races);
    races->inherited = (struct vector_clock){ { 0 } };
    if (!thread || (thread->state == THREAD_READY && machine_would_block(thread)))
        return;
    struct race_thread *self = &races->threads[thread->actor.slot];
    const struct call *call = &thread->host.call;
    if (call->op == OP_THREAD_JOIN) {
        const struct thread *joined = call->object;
        clock_join(&self->clock, &races->threads[joined->actor.slot].clock);
    } else if (call->op == OP_ATOMIC && races->heeds_orders) {
        synchronize_as_written(races, self);
    } else if (call->op == OP_ATOMIC ||
               (op_uses_primitive(call->op) && call->op != OP_SIGNAL && call->op != OP_BROADCAST)) {
        synchronize(races, thread, &self->clock);
    }
    races->inherited = self->clock;
    tick(races, self);
}

static void report(struct races *races, const struct race_thread *self, uintptr_t address,
                   struct actor other, int other_line)
{
    const int line = self->thread->host.call.line;
    const uint64_t low = (uint64_t)(line < other_line ? line : other_line);
    const uint64_t high = (uint64_t)(line < other_line ? other_line : line);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only ever named */
    const void *place = (const void *)address;
    if (!map_put(&races->reported, low << 32 | high, 1))
        races->found(races->context,
                     &(struct race){ place, self->thread->actor, other, line, other_line });
}

static void check_active(struct races *races, const struct race_thread *self,
                         struct pending_access mine)
{
    if (!mine.writes && !races->writers)
        return;
    for (int i = 0; i < races->active_count; i++) {
        const struct race_thread *other = races->active[i];
        for (size_t k = 0; k < ARRAY_LEN(other->pending); k++) {
            const struct pending_access theirs = other->pending[k];
            if (mine.start < theirs.end && theirs.start < mine.end &&
                (mine.writes || theirs.writes) && !(mine.atomic && theirs.atomic))
                report(races, self, mine.start > theirs.start ? mine.start : theirs.start,
                       other->thread->actor, other->thread->host.call.line);
        }
    }
}

static void check_word(struct races *races, const struct race_thread *self,
                       struct shadow_word *shadow, struct past_access mine)
{
    struct past_access *room = NULL;
    for (struct past_access *old = shadow->records; old < shadow->records + RECORDS; old++) {
        const bool ordered = old->time <= self->clock.lanes[old->lane];
        const unsigned common = old->bytes & mine.bytes;
        if (!ordered && common && (mine.writes || old->writes) && !(mine.atomic && old->atomic))
            report(races, self, shadow->word * WORD + (uintptr_t)__builtin_ctz(common), old->thread,
                   old->line);
        /* Whatever would race with a record that this one covers would race with this one. */
        if (ordered && common == old->bytes && mine.writes >= old->writes &&
            mine.atomic <= old->atomic)
            old->bytes = 0;
        if (!old->bytes)
            room = old;
    }
    *(room ? room : &shadow->records[shadow->evictions++ % RECORDS]) = mine;
}

static void check_past(struct races *races, const struct race_thread *self,
                       struct pending_access access)
{
    const uintptr_t end =
        access.end - access.start < LONGEST_ACCESS ? access.end : access.start + LONGEST_ACCESS;
    for (uintptr_t at = access.start; at < end;) {
        const uintptr_t offset = at % WORD;
        const uintptr_t count = end - at < WORD - offset ? end - at : WORD - offset;
        check_word(races, self, shadow_of(races, at / WORD),
                   (struct past_access){ .time = self->clock.lanes[self->lane],
                                         .thread = self->thread->actor,
                                         .line = self->thread->host.call.line,
                                         .lane = self->lane,
                                         .bytes = (uint8_t)(((1U << count) - 1) << offset),
                                         .writes = access.writes,
                                         .atomic = access.atomic });
        at += count;
    }
}

/* A call on a primitive reads it, so that setting up one that is in use is a race. */
static struct pending_access access_of(const struct call *call, const void *object)
{
    const bool primitive = op_uses_primitive(call->op);
    const uintptr_t start = (uintptr_t)object;
    return (struct pending_access){
        .start = start,
        .end = start + (primitive ? sizeof(int) : (size_t)call->argument),
        .writes = call_writes(call),
        .atomic = primitive || call->op == OP_ATOMIC,
    };
}

static void activate(struct races *races, struct race_thread *self)
{
    races->active[races->active_count++] = self;
    self->active = races->active_count;
    races->writers += self->pending[0].writes;
}

static void begin_access(struct races *races, struct race_thread *self)
{
    const struct call *call = &self->thread->host.call;
    self->pending[0] = access_of(call, call->object);
    self->pending[1] = call->op == OP_COND_WAIT ? access_of(call, call->other) : self->pending[0];
    for (int k = 0; k <= (call->op == OP_COND_WAIT); k++) {
        check_active(races, self, self->pending[k]);
        check_past(races, self, self->pending[k]);
    }
    activate(races, self);
}

static void deactivate(struct races *races, struct race_thread *self)
{
    if (!self->active)
        return;
    struct race_thread *last = races->active[--races->active_count];
    races->active[self->active - 1] = last;
    last->active = self->active;
    self->active = 0;
    races->writers -= self->pending[0].writes;
}

void races_changed(struct races *races, const struct thread *thread)
{
    struct race_thread *self = &races->threads[thread->actor.slot];
    const enum op op = thread->host.call.op;
    if (!self->thread) {
        self->thread = thread;
        self->clock = thread->kind == THREAD_ATOM ? races->set_up : races->inherited;
        self->lane = (uint8_t)(races->started++ % LANES);
        tick(races, self);
        free(self->fences);
        self->fences = races->heeds_orders ? memory_new(1, sizeof *self->fences) : NULL;
    }
    if (races->heeds_orders)
        pass_fences(races, self);
    deactivate(races, self);
    if (thread->state == THREAD_GONE) {
        if (thread->kind == THREAD_SET_UP)
            races->set_up = self->clock;
        self->thread = NULL;
    } else if (thread->state == THREAD_READY) {
        if (op == OP_RELOCK || op == OP_BARRIER_RETURN)
            clock_join(&self->clock, &races->inherited);
        if (op_uses_primitive(op) || op_uses_memory(op))
            begin_access(races, self);
    } else if (op_uses_primitive(op)) {
        self->pending[1] = self->pending[0]; /* a condition wait has let go of its mutex */
        activate(races, self);
    }
}
