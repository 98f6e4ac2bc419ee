/* A free-running thread's calls: made on libc, and logged. */
#include <errno.h>
#include <sched.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"
#include "engine/free/free_threads.h"
#include "program/api/native.h"

static void log_call(struct free_thread *self, enum event_kind kind, const struct call *call,
                     int result)
{
    struct free_threads *threads = self->threads;
    struct event event = parts_event(&threads->parts, kind, self->thread.actor, call);
    event.value = result > 0 ? result : 0;
    emitter_emit(&threads->emitter, &event);
}

static int change_value(struct free_thread *self, const void *object, int change)
{
    struct free_threads *threads = self->threads;
    const int part = parts_find(&threads->parts, object);
    if (part == NO_PART)
        return 0;
    threads->values[part] += change;
    if (change < 0)
        threads->holders[part] = self->thread.actor;
    parts_show(&threads->parts, object, threads->values[part], self->thread.actor, threads->sink);
    return threads->values[part];
}

static void lock_step(struct free_thread *self)
{
    pthread_mutex_lock(&self->threads->lock);
    free_threads_begin_step(self->threads);
}

static void unlock_step(struct free_thread *self)
{
    struct free_threads *threads = self->threads;
    self->last_logged = threads->emitter.micros;
    free_threads_end_step(threads);
    pthread_mutex_unlock(&threads->lock);
}

/* A strategy's counters are read only by a thread that is about to give up their lock. In a user's
 * file, any semaphore may be that lock. */
static void log_unlock_or_post(struct free_thread *self, const void *object)
{
    struct free_threads *threads = self->threads;
    const int part = parts_find(&threads->parts, object);
    const bool lock = part != NO_PART && threads->parts.items[part].role == PART_LOCK;
    if (lock && threads->crash_record && !actor_same(threads->holders[part], self->thread.actor)) {
        const struct event warning =
            parts_foreign_unlock(self->thread.actor, self->thread.host.call.line);
        emitter_emit(&threads->emitter, &warning);
    }
    change_value(self, object, 1);
    if (lock || threads->crash_record)
        parts_report(&threads->parts, self->thread.actor, threads->sink);
}

/* Show where the thread stands, and on screen let it stand there for a while. */
static void delay_before_call(struct free_thread *self)
{
    struct free_threads *threads = self->threads;
    const struct call *call = &self->thread.host.call;
    if (!threads->setup->real_time) {
        if (call->op == OP_BOND_END)
            sched_yield();
        return;
    }
    lock_step(self);
    log_call(self, EVENT_NEXT, call, 0);
    const uint64_t draw =
        random_draw(threads->setup->scenario->seed, DRAW_JITTER, threads->emitter.step);
    const struct timespec delay =
        clock_span((call->op == OP_BOND_END ? threads->delays.bond : threads->delays.step) +
                   (int64_t)(draw % (uint64_t)(threads->delays.jitter + 1)));
    unlock_step(self);
    nanosleep(&delay, NULL);
}

/* Make a call that may block. Entered and left with the lock held and a step begun. */
static int perform_blocking(struct free_thread *self, bool announced)
{
    struct free_threads *threads = self->threads;
    const bool timed = call_is_timed(&self->thread.host.call);
    self->last_logged = NEVER;
    if (!timed)
        free_threads_note_blocked(threads);
    if (announced)
        free_threads_end_step(threads);
    else if (threads->ready)
        threads->emitter.step--;
    pthread_mutex_unlock(&threads->lock);
    const int result = native_perform(&self->thread.host);
    lock_step(self);
    threads->awake += !timed;
    return result;
}

static int acquire(struct free_thread *self)
{
    const struct call *call = &self->thread.host.call;
    const bool tries = op_tries(call->op);
    const bool waits = !tries && !native_try(call);
    int result = tries ? native_perform(&self->thread.host) : 0;
    lock_step(self);
    if (waits) {
        log_call(self, EVENT_WAIT, call, 0);
        result = perform_blocking(self, true);
    }
    log_call(self, EVENT_CALL, call, result);
    if (result == 0)
        change_value(self, call->object, -1);
    unlock_step(self);
    return result;
}

static int await_signal(struct free_thread *self)
{
    const struct call *call = &self->thread.host.call;
    lock_step(self);
    log_call(self, EVENT_WAIT, call, 0);
    log_unlock_or_post(self, call->other);
    const int result = perform_blocking(self, true);
    const struct call relock = { .op = OP_RELOCK, .line = call->line, .object = call->other };
    log_call(self, EVENT_CALL, &relock, result);
    change_value(self, call->other, -1);
    unlock_step(self);
    return result;
}

static int await_barrier(struct free_thread *self)
{
    struct free_threads *threads = self->threads;
    struct call call = self->thread.host.call;
    lock_step(self);
    const int part = parts_find(&threads->parts, call.object);
    const int size = part == NO_PART ? 0 : threads->parts.items[part].initial;
    /* Which thread libc will call the last is not known until it returns. */
    const bool trips = part != NO_PART && threads->values[part] + 1 == size;
    if (trips) {
        threads->values[part] = 0;
    } else {
        change_value(self, call.object, 1);
        log_call(self, EVENT_WAIT, &call, 0);
    }
    const int result = perform_blocking(self, !trips);
    if (result == 0)
        call.op = OP_BARRIER_RETURN;
    log_call(self, EVENT_CALL, &call, 0);
    change_value(self, call.object, 0);
    unlock_step(self);
    return result;
}

static void release_edge(struct free_thread *self)
{
    struct free_threads *threads = self->threads;
    pthread_mutex_lock(&threads->lock);
    if (shutdown_holds_back(&threads->shutdown, threads->program, &self->thread.host)) {
        threads->held_back = true;
        free_threads_note_blocked(threads);
        pthread_mutex_unlock(&threads->lock);
        for (;;) /* it ends with the process */
            pause();
    }
    free_threads_begin_step(threads);
    struct thread *atom = thread_table_release(&threads->table, &self->thread, threads->sink);
    if (atom)
        free_threads_vacate_if_done(threads, atom);
    unlock_step(self);
}

static int start_helper(struct free_thread *self)
{
    const struct call *call = &self->thread.host.call;
    const struct thread model = { .kind = THREAD_HELPER,
                                  .routine = *(const struct start_routine *)call->object };
    return free_threads_start(self->threads, &model, self->thread.actor, call->other) ? 0 : EAGAIN;
}

/* A call that never blocks. It may let others go, so it is logged before it is made. */
static int perform_nonblocking(struct free_thread *self)
{
    const struct call *call = &self->thread.host.call;
    lock_step(self);
    if (call->op == OP_LEAD)
        thread_emit(&self->thread, EVENT_LEAD, self->thread.actor, self->threads->sink);
    else
        log_call(self, EVENT_CALL, call, 0);
    if (call->op == OP_UNLOCK || call->op == OP_SEM_POST)
        log_unlock_or_post(self, call->object);
    const int result = call->op == OP_THREAD_CREATE ? start_helper(self) : 0;
    unlock_step(self);
    return result ? result : native_perform(&self->thread.host);
}

/* Set-up is step 0, and its calls are not shown. */
static int set_up_call(struct free_thread *self)
{
    if (self->thread.host.call.op != OP_THREAD_CREATE)
        return native_perform(&self->thread.host);
    pthread_mutex_lock(&self->threads->lock);
    const int result = start_helper(self);
    pthread_mutex_unlock(&self->threads->lock);
    return result;
}

static int perform(struct host *host)
{
    struct free_thread *self = (struct free_thread *)host;
    if (self->thread.kind == THREAD_SET_UP)
        return set_up_call(self);
    delay_before_call(self);
    switch (host->call.op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_RDLOCK:
    case OP_TRYRDLOCK:
    case OP_WRLOCK:
    case OP_TRYWRLOCK:
    case OP_THREAD_JOIN:
        return acquire(self);
    case OP_COND_WAIT:
        return await_signal(self);
    case OP_BARRIER_WAIT:
        return await_barrier(self);
    case OP_BOND_BEGIN:
    case OP_BOND_END:
        release_edge(self);
        return 0;
    default:
        return perform_nonblocking(self);
    }
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    struct free_thread *self = (struct free_thread *)host;
    struct parts *barriers = &self->threads->barriers;
    if (self->thread.kind == THREAD_SET_UP) {
        parts_prepare(&self->threads->parts, kind, object, value);
        if (kind == OBJECT_BARRIER && barriers->count < MAX_PARTS)
            barriers->items[barriers->count++] =
                (struct part){ .address = object, .initial = value };
    }
    native_prepare(kind, object, value);
}

static void warn(struct host *host, const char *text, int line)
{
    struct free_thread *self = (struct free_thread *)host;
    const struct event event = event_warning(self->thread.actor, line, text);
    lock_step(self);
    emitter_emit(&self->threads->emitter, &event);
    unlock_step(self);
}

const struct host_type free_calls_host = { .perform = perform, .prepare = prepare, .warn = warn };
