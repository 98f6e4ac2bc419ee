/* The lives of the machine's threads: starting, stepping, releasing, leaving. */
#include "engine/machine/machine.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/machine/primitives.h"

static int perform(struct host *host)
{
    struct thread *thread = (struct thread *)host;
    thread->machine->config.contexts->yield(thread);
    const int result = thread->result;
    thread->result = 0;
    if (result && host->call.op == OP_WRITE)
        leavers_blame(thread);
    return result;
}

static void scrub(const struct thread *thread)
{
    const struct contexts *contexts = thread->machine->config.contexts;
    if (contexts->scrub)
        contexts->scrub();
}

/* It is not inlined, so that its frame is scrubbed too. */
__attribute__((noinline)) static void add_object(const struct thread *thread, enum object_kind kind,
                                                 void *object, int value)
{
    struct machine *machine = thread->machine;
    const struct machine_config *config = &machine->config;
    if (kind == OBJECT_MEMORY || kind == OBJECT_FRAME)
        origins_add(&machine->parts.origins,
                    (struct origin){ kind, object, value, .owner = thread->actor });
    parts_prepare(&machine->parts, kind, object, value);
    primitive_prepare(kind, object, value);
    if (!config->changed)
        return;
    if (kind == OBJECT_MEMORY && config->allocated)
        config->allocated(config->sink.context, object, (size_t)value);
    else if (kind == OBJECT_SEMAPHORE || kind == OBJECT_MUTEX)
        parts_show(&machine->parts, object, kind == OBJECT_MUTEX ? 1 : value, thread->actor,
                   config->sink);
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    add_object((struct thread *)host, kind, object, value);
    scrub((struct thread *)host);
}

__attribute__((noinline)) static void emit_warning(const struct thread *thread, const char *text,
                                                   int line)
{
    const struct sink sink = thread->machine->config.sink;
    const struct event event = event_warning(thread->actor, line, text);
    sink.emit(sink.context, &event);
}

static void warn(struct host *host, const char *text, int line)
{
    emit_warning((struct thread *)host, text, line);
    scrub((struct thread *)host);
}

static struct arena *arena_at(struct host *host, const void *address)
{
    struct contexts *contexts = ((struct thread *)host)->machine->config.contexts;
    return contexts->arena_at ? contexts->arena_at(contexts, address) : NULL;
}

static void edit_threads(struct host *host, void *from, memory_editor *edit, void *context)
{
    struct thread *self = (struct thread *)host;
    struct machine *machine = self->machine;
    leavers_end_locals(machine, edit, context);
    machine->config.contexts->edit(self, from, edit, context);
    for (int slot = 0; slot < machine->threads.used && machine->threads.used <= MACHINE_CROWD;
         slot++)
        if (machine->threads.slots[slot] && machine->threads.slots[slot] != self)
            machine->config.contexts->edit(machine->threads.slots[slot], NULL, edit, context);
}

static const struct host *of_stack(struct host *host, const void *address)
{
    const struct machine *machine = ((struct thread *)host)->machine;
    const struct host *nearest = NULL;
    uintptr_t highest = 0;
    for (int slot = 0; slot < machine->threads.used; slot++) {
        const struct thread *thread = machine->threads.slots[slot];
        const void *frame = thread && thread->state != THREAD_GONE ? thread->host.frame : NULL;
        if ((uintptr_t)frame > highest && (uintptr_t)frame < (uintptr_t)address) {
            highest = (uintptr_t)frame;
            nearest = &thread->host;
        }
    }
    return nearest;
}

static const char *name(struct host *host, const void *address)
{
    const struct thread *thread = (struct thread *)host;
    struct machine *machine = thread->machine;
    struct origins *origins = &machine->parts.origins;
    if (!machine->config.changed || !machine->parts.program)
        return NULL;
    map_put(&origins->reached, thread->actor.slot, origins->serial);
    return parts_name(&machine->parts, address, thread->actor);
}

static void learn(struct host *host, uintptr_t word)
{
    struct thread *thread = (struct thread *)host;
    if (thread->machine->config.contexts->learn)
        thread->machine->config.contexts->learn(thread, word);
}

static int lock_depth(struct host *host, const void *object)
{
    const struct soft_mutex *mutex = object;
    if (mutex->owner == ((struct thread *)host)->identity)
        return mutex->depth + 1;
    return mutex->owner ? -1 : 0;
}

static const struct host_type machine_host = { perform,  prepare, warn,  arena_at,  edit_threads,
                                               of_stack, name,    learn, lock_depth };

void thread_main(struct thread *thread)
{
    const struct machine_config *config = &thread->machine->config;
    thread_run(thread, config->program, config->water);
    thread->state = THREAD_GONE;
}

static struct thread *add_thread(struct machine *machine, enum thread_kind kind)
{
    struct contexts *contexts = machine->config.contexts;
    const int slot = thread_table_next_slot(&machine->threads, &machine->failure);
    struct thread *thread =
        slot < 0 ? NULL : contexts->create(contexts, (uint16_t)slot, &machine->failure);
    if (!thread)
        return NULL;
    thread_table_add(&machine->threads, thread, slot);
    thread->host.type = &machine_host;
    thread->host.problem = machine->config.problem;
    thread->machine = machine;
    thread->kind = kind;
    return thread;
}

static void vacate(struct machine *machine, struct thread *thread)
{
    if (!machine->config.keeps_slots)
        thread_table_remove(&machine->threads, thread);
    machine->config.contexts->destroy(thread);
}

/* A helper thread keeps its slot, because it may yet be joined. */
static void vacate_if_done(struct machine *machine, struct thread *thread)
{
    if (thread && thread_is_done(thread) && thread->kind != THREAD_HELPER)
        vacate(machine, thread);
}

/* A user's variables can be found only when set-up has returned, which may be after step 0. */
static void declare_parts(struct machine *machine)
{
    if (!machine->config.changed ||
        (machine->config.program->list_variables && machine->setting_up))
        return;
    parts_add_variables(&machine->parts, primitive_inspect, NULL);
    parts_declare(&machine->parts, machine->config.sink);
}

static void finish(struct machine *machine, struct thread *thread)
{
    machine->config.contexts->finish(thread);
    thread_emit_return(thread, machine->config.sink);
    if (thread == machine->setting_up) {
        machine->setting_up = NULL;
        if (machine->config.program->list_variables)
            declare_parts(machine);
    }
    if (thread->kind == THREAD_HELPER)
        primitive_wake_all(machine, thread, thread);
    primitive_changed(machine, thread);
    vacate_if_done(machine, thread);
}

static void reach_call(struct machine *machine, struct thread *thread)
{
    primitive_emit(machine, EVENT_NEXT, thread);
    primitive_changed(machine, thread);
}

static void resume(struct machine *machine, struct thread *thread)
{
    machine->config.contexts->resume(thread);
    if (machine->config.changed && thread->actor.number)
        parts_report(&machine->parts, thread->actor, machine->config.sink);
    if (thread->state == THREAD_GONE)
        finish(machine, thread);
    else
        reach_call(machine, thread);
}

static bool start_helper(struct machine *machine, const struct thread *starter)
{
    const struct call *call = &starter->host.call;
    struct thread *thread = add_thread(machine, THREAD_HELPER);
    if (!thread)
        return false;
    thread->routine = *(const struct start_routine *)call->object;
    thread->host.call = (struct call){ .op = OP_THREAD_START, .line = call->line };
    if (machine->config.changed && machine->config.program->function_of)
        thread->host.call.name = machine->config.program->function_of(&thread->routine);
    if (call->other)
        memcpy(call->other, &thread, sizeof(struct thread *)); /* into a pthread_t */
    thread_table_announce(&machine->threads, thread, starter->actor, machine->config.sink);
    reach_call(machine, thread);
    return true;
}

bool machine_step(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    const enum op op = thread->host.call.op;
    bool returns = true;
    if (thread->state == THREAD_ASLEEP)
        returns = primitive_time_out(machine, thread);
    else if (op == OP_BOND_BEGIN || op == OP_BOND_END)
        vacate_if_done(machine,
                       thread_table_release(&machine->threads, thread, machine->config.sink));
    else if (op == OP_LEAD)
        thread_emit(thread, EVENT_LEAD, thread->actor, machine->config.sink);
    else if (op != OP_THREAD_CREATE)
        returns = primitive_perform(machine, thread, sleeper);
    else if (!start_helper(machine, thread))
        return false;
    /* Only the thread itself can raise a fault. */
    if (op == OP_WRITE && !leavers_allow_write(machine, thread))
        thread->result = EBUSY;
    if (returns)
        resume(machine, thread);
    return true;
}

bool machine_would_swap(const struct thread *thread)
{
    const struct host *host = &thread->host;
    const size_t size = (size_t)host->call.argument, most = sizeof host->atomic.expected;
    return thread->state == THREAD_READY && host->atomic.use == ATOMIC_COMPARES &&
           memcmp(host->call.object, &host->atomic.expected, size < most ? size : most) == 0;
}

bool machine_can_fail(const struct thread *thread)
{
    return thread->host.atomic.weak &&
           (machine_would_swap(thread) || primitive_try_succeeds(thread));
}

void machine_fail_spuriously(struct machine *machine, struct thread *thread)
{
    thread->result = primitive_try_succeeds(thread) ? EINTR : EAGAIN;
    primitive_emit(machine, EVENT_CALL, thread);
    resume(machine, thread);
}

static bool start(struct machine *machine, enum thread_kind kind, int element)
{
    struct thread *thread = add_thread(machine, kind);
    if (!thread)
        return false;
    thread->atom.element = element;
    thread_table_announce(&machine->threads, thread, NOBODY, machine->config.sink);
    resume(machine, thread);
    return true;
}

bool machine_arrive(struct machine *machine, int element)
{
    return start(machine, THREAD_ATOM, element);
}

bool machine_start_closer(struct machine *machine)
{
    return start(machine, THREAD_CLOSER, 0);
}

/* Set-up runs alone and unseen until it returns. If it starts a thread, bonds or has to wait,
 * then others could interleave with the rest of it, so it goes on as an ordinary thread. */
bool machine_set_up(struct machine *machine)
{
    const struct machine_config config = machine->config;
    struct thread *thread = machine->setting_up = add_thread(machine, THREAD_SET_UP);
    if (!thread)
        return false;
    machine->config.sink = SINK_NOWHERE;
    machine->config.changed = NULL;
    resume(machine, thread);
    while (machine->setting_up && thread->state == THREAD_READY && !machine_would_block(thread) &&
           thread->host.call.op != OP_THREAD_CREATE && thread->host.call.op != OP_BOND_BEGIN)
        machine_step(machine, thread, NULL);
    machine->config = config;

    declare_parts(machine);
    if (machine->setting_up && thread->host.call.op == OP_THREAD_CREATE) {
        if (!start_helper(machine, thread))
            return false;
        config.contexts->resume(thread);
        if (thread->state == THREAD_GONE)
            finish(machine, thread);
    }
    if (machine->setting_up) {
        thread_table_announce(&machine->threads, thread, NOBODY, config.sink);
        reach_call(machine, thread);
    }
    return true;
}

struct machine *machine_new(const struct machine_config *config)
{
    struct machine *machine = memory_new(1, sizeof *machine);
    machine->config = *config;
    if (config->changed)
        parts_list(&machine->parts, config->program, config->water, &config->problem->molecule);
    return machine;
}

static int by_name(const void *left, const void *right)
{
    const struct actor a = (*(struct thread *const *)left)->actor;
    const struct actor b = (*(struct thread *const *)right)->actor;
    if (a.element != b.element)
        return (uint8_t)a.element < (uint8_t)b.element ? -1 : 1;
    return a.number < b.number ? -1 : a.number > b.number;
}

void machine_cancel_all(struct machine *machine)
{
    struct thread **threads = memory_new((size_t)machine->threads.used, sizeof(struct thread *));
    size_t count = 0;
    for (int slot = 0; slot < machine->threads.used; slot++)
        if (machine->threads.slots[slot] && machine->threads.slots[slot]->kind != THREAD_UNUSED)
            threads[count++] = machine->threads.slots[slot];
    qsort(threads, count, sizeof(struct thread *), by_name);

    for (size_t i = 0; i < count; i++) {
        struct thread *thread = threads[i];
        const bool running = thread->state != THREAD_GONE;
        if (thread->wait_object)
            sleepers_remove(&machine->sleepers, thread);
        if (running)
            machine->config.contexts->finish(thread);
        if (running || thread->kind == THREAD_ATOM)
            thread_emit(thread, EVENT_CANCEL, thread->actor, machine->config.sink);
        thread->state = THREAD_GONE;
        primitive_changed(machine, thread);
        vacate(machine, thread);
    }
    machine->setting_up = NULL;
    free(threads);
}

void machine_free(struct machine *machine)
{
    machine->config.sink = SINK_NOWHERE;
    machine->config.changed = NULL;
    machine_cancel_all(machine);
    origins_free(&machine->parts.origins);
    sleepers_free(&machine->sleepers);
    free(machine->leavers.barriers);
    free(machine);
}
