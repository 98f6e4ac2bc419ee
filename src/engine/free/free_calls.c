/* A free-running thread's calls: made on libc, and logged. */
#include <errno.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/random.h"
#include "engine/free/free_threads.h"
#include "program/api/native.h"

static void tell_call(struct runner *runner, enum event_kind kind, const struct call *call,
                      int result)
{
    struct crowd *crowd = runner->crowd;
    struct event event = parts_event(&crowd->parts, kind, runner->actor, call);
    event.value = result > 0 ? result : 0;
    emitter_emit(&crowd->emitter, &event);
}

static int change_value(struct runner *runner, const void *object, int change)
{
    struct crowd *crowd = runner->crowd;
    const int part = parts_find(&crowd->parts, object);
    if (part == NO_PART)
        return 0;
    crowd->values[part] += change;
    if (change < 0)
        crowd->holders[part] = runner->actor;
    parts_show(&crowd->parts, object, crowd->values[part], runner->actor, crowd_sink(crowd));
    return crowd->values[part];
}

static void open_step(struct runner *runner)
{
    pthread_mutex_lock(&runner->crowd->log);
    crowd_begin_step(runner->crowd);
}

static void close_step(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    runner->last_heard = crowd->emitter.micros;
    crowd_end_step(crowd);
    pthread_mutex_unlock(&crowd->log);
}

/* A strategy's counters are read only by a thread that is about to give up their lock. Any
 * semaphore may be the lock of a user's. */
static void give_up(struct runner *runner, const void *object)
{
    struct crowd *crowd = runner->crowd;
    const int part = parts_find(&crowd->parts, object);
    const bool lock = part != NO_PART && crowd->parts.items[part].role == PART_LOCK;
    if (lock && crowd->crash_record && !actor_same(crowd->holders[part], runner->actor)) {
        const struct event warning = parts_foreign_unlock(runner->actor, runner->host.call.line);
        emitter_emit(&crowd->emitter, &warning);
    }
    change_value(runner, object, 1);
    if (lock || crowd->crash_record)
        parts_report(&crowd->parts, runner->actor, crowd_sink(crowd));
}

/* Show where the thread stands, and on screen let it stand there for a while. */
static void approach(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    const struct call *call = &runner->host.call;
    if (!crowd->setup->real_time) {
        if (call->op == OP_BOND_END)
            sched_yield();
        return;
    }
    open_step(runner);
    tell_call(runner, EVENT_NEXT, call, 0);
    const uint64_t draw =
        random_draw(crowd->setup->scenario->seed, DRAW_JITTER, crowd->emitter.step);
    const struct timespec delay =
        clock_span((call->op == OP_BOND_END ? crowd->delays.bond : crowd->delays.step) +
                   (int64_t)(draw % (uint64_t)(crowd->delays.jitter + 1)));
    close_step(runner);
    nanosleep(&delay, NULL);
}

/* Make a call that may block. Entered and left with the log's step open. */
static int block(struct runner *runner, bool announced)
{
    struct crowd *crowd = runner->crowd;
    const bool timed = call_is_timed(&runner->host.call);
    runner->last_heard = NEVER;
    if (!timed)
        crowd_doze(crowd);
    if (announced)
        crowd_end_step(crowd);
    else if (crowd->ready)
        crowd->emitter.step--;
    pthread_mutex_unlock(&crowd->log);
    const int result = native_perform(&runner->host);
    open_step(runner);
    crowd->awake += !timed;
    return result;
}

static int acquire(struct runner *runner)
{
    const struct call *call = &runner->host.call;
    const bool tries = call->op == OP_SEM_TRYWAIT || call->op == OP_TRYLOCK;
    const bool waits = !tries && !native_try(call);
    int result = tries ? native_perform(&runner->host) : 0;
    open_step(runner);
    if (waits) {
        tell_call(runner, EVENT_WAIT, call, 0);
        result = block(runner, true);
    }
    tell_call(runner, EVENT_CALL, call, result);
    if (result == 0)
        change_value(runner, call->object, -1);
    close_step(runner);
    return result;
}

static int await_signal(struct runner *runner)
{
    const struct call *call = &runner->host.call;
    open_step(runner);
    tell_call(runner, EVENT_WAIT, call, 0);
    give_up(runner, call->other);
    const int result = block(runner, true);
    const struct call relock = { .op = OP_RELOCK, .line = call->line, .object = call->other };
    tell_call(runner, EVENT_CALL, &relock, result);
    change_value(runner, call->other, -1);
    close_step(runner);
    return result;
}

static int await_barrier(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    struct call call = runner->host.call;
    open_step(runner);
    const int part = parts_find(&crowd->parts, call.object);
    const int size = part == NO_PART ? 0 : crowd->parts.items[part].initial;
    /* Which thread libc will call the last is not known until it returns. */
    const bool trips = part != NO_PART && crowd->values[part] + 1 == size;
    if (trips) {
        crowd->values[part] = 0;
    } else {
        change_value(runner, call.object, 1);
        tell_call(runner, EVENT_WAIT, &call, 0);
    }
    const int result = block(runner, !trips);
    if (result == 0)
        call.op = OP_BARRIER_RETURN;
    tell_call(runner, EVENT_CALL, &call, 0);
    change_value(runner, call.object, 0);
    close_step(runner);
    return result;
}

/* A user's release names only an element: it is the caller's own if it can be. */
static struct runner *atom_to_release(struct runner *runner)
{
    const struct crowd *crowd = runner->crowd;
    const struct call *call = &runner->host.call;
    if (call->object)
        return (struct runner *)((char *)call->object - offsetof(struct runner, atom));
    if (runner->actor.element == call->argument && !runner->begun)
        return runner;
    for (int slot = 0; slot < crowd->slots_used; slot++) {
        struct runner *atom = crowd->slots[slot];
        if (atom && atom->actor.element == call->argument && !atom->begun)
            return atom;
    }
    return NULL;
}

/* During shutdown a thread that would begin a new group stays here, and ends with the process. */
static void stay_if_closed(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    if (!crowd->closing || crowd->program->close ||
        crowd->releases % (uint64_t)crowd->problem.molecule.size != 0)
        return;
    crowd->held_back = true;
    crowd_doze(crowd);
    pthread_mutex_unlock(&crowd->log);
    for (;;)
        pause();
}

static void release_edge(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    const bool begins = runner->host.call.op == OP_BOND_BEGIN;
    pthread_mutex_lock(&crowd->log);
    if (begins) {
        stay_if_closed(runner);
        runner->releasing = atom_to_release(runner);
        crowd->releases++;
    }
    struct runner *atom = runner->releasing;
    if (!begins)
        runner->releasing = NULL;
    const struct actor unknown = { .element = (int8_t)runner->host.call.argument };
    crowd_begin_step(crowd);
    crowd_tell(runner, begins ? EVENT_BOND_BEGIN : EVENT_BOND_END, atom ? atom->actor : unknown, 0);
    if (atom && begins) {
        atom->begun = true;
        crowd->unbonded[atom->atom.element]--;
        eventfd_write(crowd->doorbell, 1);
    } else if (atom) {
        atom->bonded = true;
        crowd_vacate_if_done(atom);
    }
    close_step(runner);
}

static int act(struct runner *runner)
{
    const struct call *call = &runner->host.call;
    int result = 0;
    open_step(runner);
    if (call->op == OP_LEAD)
        crowd_tell(runner, EVENT_LEAD, runner->actor, 0);
    else
        tell_call(runner, EVENT_CALL, call, 0);
    if (call->op == OP_UNLOCK || call->op == OP_SEM_POST)
        give_up(runner, call->object);
    if (call->op == OP_THREAD_CREATE &&
        !crowd_start(runner->crowd, NO_ELEMENT, *(const struct start_routine *)call->object,
                     runner->actor, call->other))
        result = EAGAIN;
    close_step(runner);
    return result ? result : native_perform(&runner->host);
}

/* Set-up is step 0, and its calls are not shown. */
static int set_up_call(struct runner *runner)
{
    struct crowd *crowd = runner->crowd;
    const struct call *call = &runner->host.call;
    if (call->op != OP_THREAD_CREATE)
        return native_perform(&runner->host);
    pthread_mutex_lock(&crowd->log);
    const bool started = crowd_start(crowd, NO_ELEMENT, *(const struct start_routine *)call->object,
                                     NOBODY, call->other);
    pthread_mutex_unlock(&crowd->log);
    return started ? 0 : EAGAIN;
}

static int perform(struct host *host)
{
    struct runner *runner = (struct runner *)host;
    if (runner->actor.number == 0)
        return set_up_call(runner);
    approach(runner);
    switch (host->call.op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_THREAD_JOIN:
        return acquire(runner);
    case OP_COND_WAIT:
        return await_signal(runner);
    case OP_BARRIER_WAIT:
        return await_barrier(runner);
    case OP_BOND_BEGIN:
    case OP_BOND_END:
        release_edge(runner);
        return 0;
    default:
        return act(runner);
    }
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    struct runner *runner = (struct runner *)host;
    struct parts *barriers = &runner->crowd->barriers;
    if (runner->actor.number == 0) {
        parts_prepare(&runner->crowd->parts, kind, object, value);
        if (kind == OBJECT_BARRIER && barriers->count < MAX_PARTS)
            barriers->items[barriers->count++] =
                (struct part){ .address = object, .initial = value };
    }
    native_prepare(kind, object, value);
}

const struct host_type crowd_host = { perform, prepare };
