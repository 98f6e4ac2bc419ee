#include "engine/machine/leavers.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/primitives.h"

/* Memory that ends: what `write` covers, or else that to which `edit` changes a pointer. */
struct ending {
    const struct call *write;
    memory_editor *edit;
    void *context;
};

static bool ends(const struct ending *ending, const void *object, size_t size)
{
    if (!ending->write)
        return ending->edit(ending->context, (void *)&object, sizeof object);
    const uintptr_t start = (uintptr_t)ending->write->object;
    return (uintptr_t)object - start < (uintptr_t)ending->write->argument ||
           start - (uintptr_t)object < size;
}

static enum object_kind kind_awaited(const struct thread *thread)
{
    const enum op op = thread->host.call.op;
    return op == OP_COND_WAIT || op == OP_RELOCK ? OBJECT_CONDITION : OBJECT_BARRIER;
}

/* Its object was checked when it came to the call, and is not checked again. A running thread has
 * no `frame`, and its `call` is an old one. */
static bool is_about_to_wait(const struct thread *thread)
{
    const enum op op = thread->host.call.op;
    return (op == OP_COND_WAIT || op == OP_BARRIER_WAIT) && thread->state == THREAD_READY &&
           thread->host.frame;
}

static bool is_watched(const struct machine *machine)
{
    return machine->config.program->blame_early_end && machine->threads.used <= MACHINE_CROWD;
}

static void note_barrier(struct leavers *leavers, const void *barrier)
{
    for (size_t i = 0; i < leavers->barrier_count; i++)
        if (leavers->barriers[i] == barrier)
            return;
    leavers->barriers = memory_reserve(leavers->barriers, &leavers->barrier_capacity,
                                       leavers->barrier_count + 1, sizeof *leavers->barriers);
    leavers->barriers[leavers->barrier_count++] = barrier;
}

bool leavers_add(struct machine *machine, struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (!machine->config.program->blame_early_end)
        return false;
    thread->leaving = call->object;
    if (call->op != OP_COND_WAIT && machine->config.keeps_slots)
        note_barrier(&machine->leavers, call->object);
    return true;
}

/* A barrier's address may have been put to another use since. */
__attribute__((no_sanitize("address"))) static void note_lost_barriers(struct leavers *leavers,
                                                                       const struct ending *ending)
{
    for (size_t i = 0; i < leavers->barrier_count; i++) {
        const struct soft_barrier *barrier = leavers->barriers[i];
        leavers->lost_barrier |=
            ends(ending, barrier, sizeof(pthread_barrier_t)) && barrier->mark == BARRIER_MARK;
    }
}

/* The first thread that will use memory that ends, or NULL. A destroy lets the leavers go. */
static const struct thread *find_user(struct machine *machine, const struct ending *ending)
{
    const bool destroys = ending->write && call_destroys(ending->write);
    const bool retires = !ending->write || call_retires(ending->write);
    for (int slot = 0; slot < machine->threads.used; slot++) {
        struct thread *thread = machine->threads.slots[slot];
        if (!thread)
            continue;
        const size_t size = kind_awaited(thread) == OBJECT_BARRIER ? sizeof(pthread_barrier_t)
                                                                   : sizeof(pthread_cond_t);
        if (machine_awaits_signal(thread) && ends(ending, thread->wait_object, size))
            machine->leavers.lost_condition = thread->wait_object;
        if (retires && is_about_to_wait(thread) && ends(ending, thread->host.call.object, size))
            return thread;
        if (!thread->leaving || !ends(ending, thread->leaving, size))
            continue;
        if (!destroys)
            return thread;
        thread->leaving = NULL;
    }
    return NULL;
}

static void blame(struct machine *machine, const struct ending *ending)
{
    const struct thread *user = find_user(machine, ending);
    if (user)
        machine->config.program->blame_early_end(kind_awaited(user), ending->write,
                                                 user->host.call.line);
}

bool leavers_allow_write(struct machine *machine, const struct thread *writer)
{
    const struct ending ending = { .write = &writer->host.call };
    if (!is_watched(machine))
        return true;
    if (!call_destroys(ending.write))
        note_lost_barriers(&machine->leavers, &ending);
    return !find_user(machine, &ending);
}

void leavers_blame(const struct thread *writer)
{
    blame(writer->machine, &(struct ending){ .write = &writer->host.call });
    abort();
}

void leavers_end_locals(struct machine *machine, memory_editor *edit, void *context)
{
    if (!is_watched(machine))
        return;
    const struct ending ending = { .edit = edit, .context = context };
    note_lost_barriers(&machine->leavers, &ending);
    blame(machine, &ending);
}
