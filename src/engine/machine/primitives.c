#include "engine/machine/primitives.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

#include "engine/machine/turns.h"

_Static_assert(sizeof(struct soft_mutex) <= sizeof(pthread_mutex_t), "kept in the real object");

void primitive_prepare(enum object_kind kind, void *object, int value)
{
    switch (kind) {
    case OBJECT_SEMAPHORE:
        memset(object, 0, sizeof(sem_t));
        ((struct soft_semaphore *)object)->count = value;
        break;
    case OBJECT_MUTEX:
        *(struct soft_mutex *)object = (struct soft_mutex){ .type = value };
        break;
    case OBJECT_BARRIER:
        *(struct soft_barrier *)object =
            (struct soft_barrier){ .size = value, .mark = BARRIER_MARK };
        break;
    case OBJECT_CONDITION:
    case OBJECT_RWLOCK:
    case OBJECT_MEMORY:
    case OBJECT_FRAME:
        break;
    }
}

int primitive_inspect(void *unused, const struct part *part)
{
    (void)unused;
    if (part->role == PART_LOCK)
        return !((const struct soft_mutex *)part->address)->owner;
    if (part->role == PART_BARRIER)
        return ((const struct soft_barrier *)part->address)->size;
    return ((const struct soft_semaphore *)part->address)->count;
}

static bool detailed(const struct machine *machine)
{
    return machine->config.changed != NULL;
}

static void emit(const struct machine *machine, const struct event *event)
{
    machine->config.sink.emit(machine->config.sink.context, event);
}

void primitive_changed(struct machine *machine, struct thread *thread)
{
    if (detailed(machine))
        machine->config.changed(machine->config.sink.context, thread);
}

/* The thread has yet to touch the object. Of one that is wider than `expected`, too little is
 * known. */
static enum atomic_effect atomic_effect(const struct thread *thread)
{
    const struct host *host = &thread->host;
    if (host->atomic.use == ATOMIC_LOADS) /* also where the caller gave no use */
        return host->call.other ? ATOMIC_UNTOLD : ATOMIC_READ;
    if (host->atomic.use == ATOMIC_STORES)
        return ATOMIC_WROTE;
    if (host->atomic.use != ATOMIC_COMPARES ||
        (size_t)host->call.argument > sizeof host->atomic.expected)
        return ATOMIC_UNTOLD;
    return machine_would_swap(thread) ? ATOMIC_SWAPPED : ATOMIC_DID_NOT_SWAP;
}

void primitive_emit(struct machine *machine, enum event_kind kind, const struct thread *thread)
{
    if (!detailed(machine) && kind != EVENT_WAIT)
        return;
    struct event event = parts_event(&machine->parts, kind, thread->actor, &thread->host.call);
    if (kind == EVENT_CALL && thread->result > 0)
        event.value = thread->result;
    else if (kind == EVENT_CALL && event.op == OP_ATOMIC)
        event.atomic = atomic_effect(thread);
    emit(machine, &event);
}

static void emit_value(struct machine *machine, const struct thread *thread, const void *object,
                       int value)
{
    if (detailed(machine))
        parts_show(&machine->parts, object, value, thread->actor, machine->config.sink);
}

static bool complete(struct machine *machine, struct thread *thread, int result)
{
    thread->result = result;
    primitive_emit(machine, EVENT_CALL, thread);
    return true;
}

static void set_wait_object(struct machine *machine, struct thread *thread, const void *wait_object)
{
    if (thread->wait_object)
        sleepers_remove(&machine->sleepers, thread);
    thread->wait_object = wait_object;
    thread->state = wait_object ? THREAD_ASLEEP : THREAD_READY;
    if (wait_object)
        sleepers_add(&machine->sleepers, thread);
}

static void fall_asleep(struct machine *machine, struct thread *thread, const void *wait_object)
{
    set_wait_object(machine, thread, wait_object);
    primitive_emit(machine, EVENT_WAIT, thread);
    primitive_changed(machine, thread);
}

/* A wait for a signal or a barrier has a second half, which is a step of its own. */
static void make_ready(struct machine *machine, struct thread *thread)
{
    struct call *call = &thread->host.call;
    set_wait_object(machine, thread, NULL);
    if (call->op == OP_COND_WAIT) {
        leavers_add(machine, thread);
        turn_end(&machine->threads, thread, call->object);
        *call = (struct call){ .op = OP_RELOCK, .line = call->line, .object = call->other };
        primitive_emit(machine, EVENT_NEXT, thread);
    } else if (call->op == OP_BARRIER_WAIT) {
        leavers_add(machine, thread);
        call->op = OP_BARRIER_RETURN;
        primitive_emit(machine, EVENT_NEXT, thread);
    }
    primitive_changed(machine, thread);
}

static void wake(struct machine *machine, const struct thread *waker, struct thread *sleeper)
{
    if (!sleeper)
        return;
    if (detailed(machine)) {
        struct event event =
            parts_event(&machine->parts, EVENT_WAKE, waker->actor, &sleeper->host.call);
        event.op = waker->host.call.op;
        event.line = waker->host.call.line;
        event.atom = sleeper->actor;
        emit(machine, &event);
    }
    make_ready(machine, sleeper);
}

void primitive_wake_all(struct machine *machine, const struct thread *waker,
                        const void *wait_object)
{
    for (const struct wait_queue *queue; (queue = sleepers_on(&machine->sleepers, wait_object));)
        wake(machine, waker, queue->oldest);
}

static bool wakes_in_order(const struct wait_queue *sleepers)
{
    return sleepers && sleepers->oldest->turn.object == sleepers->wait_object;
}

/* `sleeper` is the one that a signal wakes, if that is a choice. */
static void cond_signal(struct machine *machine, const struct thread *waker, struct thread *sleeper)
{
    const struct call *call = &waker->host.call;
    while (wakes_in_order(sleepers_on(&machine->sleepers, call->object))) {
        struct thread *first = turn_first(&machine->threads, call->object);
        const struct soft_mutex *mutex = first->host.call.other;
        wake(machine, waker, first);
        if (mutex->type == MUTEX_FAIR)
            turn_take(&machine->threads, first, mutex);
        if (call->op == OP_SIGNAL)
            return;
    }
    if (call->op == OP_SIGNAL)
        wake(machine, waker, sleeper);
    else
        primitive_wake_all(machine, waker, call->object);
}

void machine_wake_spuriously(struct machine *machine, struct thread *thread)
{
    wake(machine, thread, thread);
}

static bool sem_take(struct machine *machine, struct thread *thread)
{
    struct soft_semaphore *semaphore = thread->host.call.object;
    const int permits = call_permits(&thread->host.call);
    if (semaphore->count < permits)
        return complete(machine, thread, EAGAIN);
    semaphore->count -= permits;
    complete(machine, thread, 0);
    emit_value(machine, thread, semaphore, semaphore->count);
    return true;
}

static bool sem_give(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    struct soft_semaphore *semaphore = thread->host.call.object;
    const int permits = call_permits(&thread->host.call);
    if (semaphore->count > INT32_MAX - permits)
        return complete(machine, thread, EOVERFLOW);
    semaphore->count += permits;
    complete(machine, thread, 0);
    emit_value(machine, thread, semaphore, semaphore->count);
    if (permits > 1)
        primitive_wake_all(machine, thread, semaphore);
    else
        wake(machine, thread, sleeper);
    return true;
}

static bool is_recursive(const struct soft_mutex *mutex)
{
    return mutex->type == PTHREAD_MUTEX_RECURSIVE || mutex_is_ordered(mutex);
}

static bool checks_owner(const struct soft_mutex *mutex)
{
    return is_recursive(mutex) || mutex->type == PTHREAD_MUTEX_ERRORCHECK;
}

static bool mutex_take(struct machine *machine, struct thread *thread)
{
    const struct call *call = &thread->host.call;
    struct soft_mutex *mutex = call->object;
    const int waited = call->op == OP_RELOCK ? thread->result : 0; /* ETIMEDOUT, or 0 */
    thread->leaving = NULL;
    if (mutex->owner == thread->identity && is_recursive(mutex)) {
        mutex->depth++;
        return complete(machine, thread, waited);
    }
    if (mutex->owner)
        return complete(machine, thread, call->op == OP_TRYLOCK ? EBUSY : EDEADLK);
    mutex->owner = thread->identity;
    turn_end(&machine->threads, thread, mutex);
    complete(machine, thread, waited);
    emit_value(machine, thread, mutex, 0);
    return true;
}

static bool may_unlock(const struct soft_mutex *mutex, const struct thread *thread)
{
    if (mutex->type == MUTEX_OWNERLESS)
        return mutex->owner != 0;
    return mutex->owner == thread->identity ||
           !(checks_owner(mutex) || mutex->type == MUTEX_INHERITING);
}

static bool frees(const struct soft_mutex *mutex, const struct thread *thread)
{
    return mutex->depth == 0 && may_unlock(mutex, thread);
}

/* Then the sleeper that an unlock chose might not be able to take it, so all are woken. */
static bool has_turns(const struct machine *machine, const struct soft_mutex *mutex)
{
    return mutex->type == MUTEX_FAIR && turn_first(&machine->threads, mutex);
}

static void mutex_give(struct machine *machine, const struct thread *thread,
                       struct soft_mutex *mutex, struct thread *sleeper)
{
    if (mutex->depth) {
        mutex->depth--;
        return;
    }
    if (mutex->owner != thread->identity && mutex->type != MUTEX_OWNERLESS) {
        const struct event warning = parts_foreign_unlock(thread->actor, thread->host.call.line);
        emit(machine, &warning);
    }
    mutex->owner = 0;
    emit_value(machine, thread, mutex, 1);
    if (has_turns(machine, mutex))
        primitive_wake_all(machine, thread, mutex);
    else
        wake(machine, thread, sleeper);
}

static bool mutex_unlock(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    struct soft_mutex *mutex = thread->host.call.object;
    if (!may_unlock(mutex, thread))
        return complete(machine, thread, EPERM);
    complete(machine, thread, 0);
    if (mutex->type == MUTEX_FAIR && !mutex->depth)
        turn_defer(&machine->threads, thread, mutex);
    mutex_give(machine, thread, mutex, sleeper);
    return true;
}

static bool rwlock_take(struct machine *machine, struct thread *thread)
{
    struct soft_rwlock *lock = thread->host.call.object;
    const int refusal = rwlock_refusal(thread);
    if (!refusal && op_locks_to_write(thread->host.call.op))
        lock->writer = thread->identity;
    else if (!refusal)
        lock->readers++;
    return complete(machine, thread, refusal);
}

/* Any number of readers may go on, so every sleeper is woken to try again. */
static bool rwlock_give(struct machine *machine, struct thread *thread)
{
    struct soft_rwlock *lock = thread->host.call.object;
    if (lock->writer == thread->identity)
        lock->writer = 0;
    else if (lock->readers)
        lock->readers--;
    else
        return complete(machine, thread, EPERM);
    complete(machine, thread, 0);
    if (!lock->readers)
        primitive_wake_all(machine, thread, lock);
    return true;
}

static bool cond_wait(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    struct soft_mutex *mutex = thread->host.call.other;
    if (!may_unlock(mutex, thread))
        return complete(machine, thread, EPERM);
    const struct wait_queue *others = sleepers_on(&machine->sleepers, thread->host.call.object);
    if (others && others->oldest->host.call.other != mutex) {
        const struct event warning = parts_second_mutex(thread->actor, thread->host.call.line);
        emit(machine, &warning);
    }
    if (mutex_is_ordered(mutex))
        turn_take(&machine->threads, thread, thread->host.call.object);
    fall_asleep(machine, thread, thread->host.call.object);
    mutex_give(machine, thread, mutex, sleeper);
    return false;
}

/* Where leavers are tracked, the thread that opens a barrier is one too, and so has a step left. */
static bool barrier_open(struct machine *machine, struct thread *thread, const void *wait_object)
{
    primitive_wake_all(machine, thread, wait_object);
    if (!leavers_add(machine, thread))
        return true;
    thread->host.call.op = OP_BARRIER_RETURN;
    primitive_emit(machine, EVENT_NEXT, thread);
    primitive_changed(machine, thread);
    return false;
}

static bool barrier_wait(struct machine *machine, struct thread *thread)
{
    struct soft_barrier *barrier = thread->host.call.object;
    if (thread->host.call.other)
        *(int *)thread->host.call.other = barrier->waiting;
    if (++barrier->waiting != barrier->size) {
        emit_value(machine, thread, barrier, barrier->waiting);
        fall_asleep(machine, thread, barrier);
        return false;
    }
    barrier->waiting = 0;
    complete(machine, thread, PTHREAD_BARRIER_SERIAL_THREAD);
    emit_value(machine, thread, barrier, 0);
    if (!thread->host.call.argument)
        return barrier_open(machine, thread, barrier);
    /* While the action runs, this trip's sleepers wait apart from the next trip's. */
    for (const struct wait_queue *queue; (queue = sleepers_on(&machine->sleepers, barrier));)
        set_wait_object(machine, queue->oldest, &thread->wait_object);
    return true;
}

bool primitive_try_succeeds(const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    const struct soft_mutex *mutex = call->object;
    switch (call->op) {
    case OP_SEM_TRYWAIT:
        return ((const struct soft_semaphore *)call->object)->count >= call_permits(call);
    case OP_TRYLOCK:
        return !mutex->owner || (mutex->owner == thread->identity && is_recursive(mutex));
    case OP_TRYRDLOCK:
    case OP_TRYWRLOCK:
        return !rwlock_refusal(thread);
    case OP_SEM_WAIT:
    case OP_LOCK:
    case OP_RDLOCK:
    case OP_WRLOCK:
        return thread->state == THREAD_READY && !machine_would_block(thread);
    default:
        return false;
    }
}

bool machine_would_block(const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    const struct soft_mutex *mutex = call->object;
    switch (call->op) {
    case OP_SEM_WAIT:
        return ((const struct soft_semaphore *)call->object)->count < call_permits(call);
    case OP_LOCK:
    case OP_RELOCK:
        return mutex->owner ? !(mutex->owner == thread->identity && checks_owner(mutex))
                            : turn_is_later(thread, mutex);
    case OP_RDLOCK:
    case OP_WRLOCK:
        return rwlock_refusal(thread) == EBUSY;
    case OP_THREAD_JOIN:
        return ((const struct thread *)call->object)->state != THREAD_GONE;
    default:
        return false;
    }
}

static const struct wait_queue *unlock_choices(const struct machine *machine,
                                               const struct thread *thread,
                                               const struct soft_mutex *mutex)
{
    return frees(mutex, thread) && !has_turns(machine, mutex)
               ? sleepers_on(&machine->sleepers, mutex)
               : NULL;
}

const struct wait_queue *machine_choices(const struct machine *machine, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (thread->state != THREAD_READY)
        return NULL;
    switch (call->op) {
    case OP_SEM_POST:
        return call_permits(call) > 1 ? NULL : sleepers_on(&machine->sleepers, call->object);
    case OP_SIGNAL: {
        const struct wait_queue *sleepers = sleepers_on(&machine->sleepers, call->object);
        return wakes_in_order(sleepers) ? NULL : sleepers;
    }
    case OP_UNLOCK:
        return unlock_choices(machine, thread, call->object);
    case OP_COND_WAIT:
        return unlock_choices(machine, thread, call->other);
    default:
        return NULL;
    }
}

bool primitive_perform(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    const struct call *call = &thread->host.call;
    if (machine_would_block(thread)) {
        fall_asleep(machine, thread, call->object);
        return false;
    }
    switch (call->op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
        return sem_take(machine, thread);
    case OP_SEM_POST:
        return sem_give(machine, thread, sleeper);
    case OP_SEM_GETVALUE:
        *(int *)call->other = ((const struct soft_semaphore *)call->object)->count;
        break;
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_RELOCK:
        return mutex_take(machine, thread);
    case OP_UNLOCK:
        return mutex_unlock(machine, thread, sleeper);
    case OP_RDLOCK:
    case OP_TRYRDLOCK:
    case OP_WRLOCK:
    case OP_TRYWRLOCK:
        return rwlock_take(machine, thread);
    case OP_RWUNLOCK:
        return rwlock_give(machine, thread);
    case OP_COND_WAIT:
        return cond_wait(machine, thread, sleeper);
    case OP_BARRIER_WAIT:
        return barrier_wait(machine, thread);
    case OP_BARRIER_OPEN:
        complete(machine, thread, 0);
        return barrier_open(machine, thread, &thread->wait_object);
    case OP_BARRIER_RETURN:
        thread->leaving = NULL;
        return complete(machine, thread, thread->result);
    case OP_THREAD_JOIN:
        if (call->other)
            *(void **)call->other = ((const struct thread *)call->object)->routine.argument;
        break;
    default:
        break;
    }
    complete(machine, thread, 0);
    if (call->op == OP_SIGNAL || call->op == OP_BROADCAST)
        cond_signal(machine, thread, sleeper);
    return true;
}

bool primitive_time_out(struct machine *machine, struct thread *thread)
{
    const bool must_relock = thread->host.call.op == OP_COND_WAIT;
    complete(machine, thread, ETIMEDOUT);
    if (must_relock)
        make_ready(machine, thread);
    else
        set_wait_object(machine, thread, NULL);
    return !must_relock;
}
