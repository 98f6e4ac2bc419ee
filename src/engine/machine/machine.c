/* The lives of the machine's threads: seating, stepping, releasing, leaving. */
#include "engine/machine/machine.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/primitives.h"

static int perform(struct host *host)
{
    struct thread *thread = (struct thread *)host;
    thread->machine->config.contexts->yield(thread);
    const int result = thread->result;
    thread->result = 0;
    return result;
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    const struct thread *thread = (struct thread *)host;
    struct machine *machine = thread->machine;
    const struct machine_config *config = &machine->config;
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

static const struct host_type machine_host = { perform, prepare };

void thread_main(struct thread *thread)
{
    const struct machine_config *config = &thread->machine->config;
    if (thread->kind == THREAD_ATOM)
        config->program->join(config->water, &thread->atom);
    else if (thread->kind == THREAD_SET_UP && config->program->init)
        config->program->init(config->water);
    else if (thread->kind == THREAD_CLOSER)
        config->program->close(config->water);
    else if (thread->kind == THREAD_HELPER)
        thread->routine.argument = thread->routine.body(thread->routine.argument);
    thread->state = THREAD_GONE;
}

static void emit(const struct machine *machine, enum event_kind kind, const struct thread *thread,
                 struct actor atom, int value)
{
    const struct event event = {
        .kind = kind,
        .op = kind >= EVENT_BOND_BEGIN && kind <= EVENT_LEAD ? thread->host.call.op : OP_NONE,
        .part = NO_PART,
        .line = thread->host.call.line,
        .value = value,
        .thread = thread->actor,
        .atom = atom,
    };
    machine->config.sink.emit(machine->config.sink.context, &event);
}

static struct thread *slot_thread(struct machine *machine, enum thread_kind kind)
{
    if (machine_population(machine) == MAX_THREADS) {
        error_limit(&machine->failure, THREAD_LIMIT_MESSAGE);
        return NULL;
    }
    const uint16_t slot = machine->vacancies ? machine->vacated[machine->vacancies - 1]
                                             : (uint16_t)machine->slots_used;
    struct contexts *contexts = machine->config.contexts;
    struct thread *thread = contexts->create(contexts, slot, &machine->failure);
    if (!thread)
        return NULL;
    if (machine->vacancies)
        machine->vacancies--;
    else
        machine->slots_used++;
    machine->slots[slot] = thread;
    thread->host.type = &machine_host;
    thread->host.problem = machine->config.problem;
    thread->machine = machine;
    thread->kind = kind;
    thread->state = THREAD_READY;
    thread->actor = (struct actor){ .slot = slot, .element = NO_ELEMENT };
    return thread;
}

static void vacate(struct machine *machine, struct thread *thread)
{
    if (!machine->config.keeps_slots) {
        machine->slots[thread->actor.slot] = NULL;
        machine->vacated[machine->vacancies++] = thread->actor.slot;
    }
    machine->config.contexts->destroy(thread);
}

/* A launched thread keeps its slot, because it may yet be joined. */
static void vacate_if_done(struct machine *machine, struct thread *thread)
{
    const bool awaited =
        thread->kind == THREAD_ATOM && thread->bond != BONDED && !thread->atom.refused;
    if (thread->state == THREAD_GONE && !awaited && thread->kind != THREAD_HELPER)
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

static void depart(struct machine *machine, struct thread *thread)
{
    machine->config.contexts->finish(thread);
    thread->host.call = (struct call){ .op = OP_NONE };
    if (thread->actor.number)
        emit(machine, thread->atom.refused ? EVENT_CANCEL : EVENT_LEAVE, thread, thread->actor,
             thread->atom.refused);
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

static void run_on(struct machine *machine, struct thread *thread)
{
    machine->config.contexts->resume(thread);
    if (machine->config.changed && thread->actor.number)
        parts_report(&machine->parts, thread->actor, machine->config.sink);
    if (thread->state == THREAD_GONE) {
        depart(machine, thread);
        return;
    }
    primitive_tell(machine, EVENT_NEXT, thread);
    primitive_changed(machine, thread);
}

/* Give a thread that is no atom its name. */
static void announce(struct machine *machine, struct thread *thread, struct actor starter)
{
    thread->actor.number = ++machine->started;
    const struct event event = {
        .kind = EVENT_START, .part = NO_PART, .thread = starter, .atom = thread->actor
    };
    machine->config.sink.emit(machine->config.sink.context, &event);
}

static bool start_helper(struct machine *machine, const struct thread *starter)
{
    const struct call *call = &starter->host.call;
    struct thread *thread = slot_thread(machine, THREAD_HELPER);
    if (!thread)
        return false;
    thread->routine = *(const struct start_routine *)call->object;
    thread->host.call = (struct call){ .op = OP_THREAD_START, .line = call->line };
    if (call->other)
        *(struct thread **)call->other = thread;
    announce(machine, thread, starter->actor);
    primitive_tell(machine, EVENT_NEXT, thread);
    primitive_changed(machine, thread);
    return true;
}

/* A user's release names only an element: it is the caller's own if it can be. */
static struct thread *atom_to_release(const struct machine *machine, struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (call->object)
        return (struct thread *)((char *)call->object - offsetof(struct thread, atom));
    struct thread *found = NULL;
    for (int slot = -1; slot < machine->slots_used && found != thread; slot++) {
        struct thread *atom = slot < 0 ? thread : machine->slots[slot];
        if (atom && atom->kind == THREAD_ATOM && atom->atom.element == call->argument &&
            atom->bond == UNBONDED && (!found || atom->actor.number < found->actor.number))
            found = atom;
    }
    return found;
}

static void release_edge(struct machine *machine, struct thread *thread)
{
    const bool begins = thread->host.call.op == OP_BOND_BEGIN;
    struct thread *atom = begins ? atom_to_release(machine, thread) : thread->releasing;
    const struct actor unknown = { .element = (int8_t)thread->host.call.argument };
    thread->releasing = begins ? atom : NULL;
    emit(machine, begins ? EVENT_BOND_BEGIN : EVENT_BOND_END, thread, atom ? atom->actor : unknown,
         0);
    if (atom) {
        atom->bond = begins ? BONDING : BONDED;
        vacate_if_done(machine, atom);
    }
}

bool machine_step(struct machine *machine, struct thread *thread, struct thread *sleeper)
{
    const enum op op = thread->host.call.op;
    bool returns = true;
    if (thread->state == THREAD_ASLEEP)
        returns = primitive_time_out(machine, thread);
    else if (op == OP_BOND_BEGIN || op == OP_BOND_END)
        release_edge(machine, thread);
    else if (op == OP_LEAD)
        emit(machine, EVENT_LEAD, thread, thread->actor, 0);
    else if (op != OP_THREAD_CREATE)
        returns = primitive_perform(machine, thread, sleeper);
    else if (!start_helper(machine, thread))
        return false;
    if (returns)
        run_on(machine, thread);
    return true;
}

bool machine_arrive(struct machine *machine, int element)
{
    struct thread *thread = slot_thread(machine, THREAD_ATOM);
    if (!thread)
        return false;
    thread->atom.element = element;
    thread->actor.element = (int8_t)element;
    thread->actor.number = ++machine->arrived[element];
    emit(machine, EVENT_ARRIVE, thread, thread->actor, 0);
    run_on(machine, thread);
    return true;
}

bool machine_start_closer(struct machine *machine)
{
    struct thread *thread = slot_thread(machine, THREAD_CLOSER);
    if (!thread)
        return false;
    announce(machine, thread, NOBODY);
    run_on(machine, thread);
    return true;
}

/* Set-up runs alone and unseen until it returns. If it starts a thread, bonds or has to wait,
 * then others could interleave with the rest of it, so it goes on as an ordinary thread. */
bool machine_set_up(struct machine *machine)
{
    const struct machine_config config = machine->config;
    struct thread *thread = machine->setting_up = slot_thread(machine, THREAD_SET_UP);
    if (!thread)
        return false;
    machine->config.sink = SINK_NOWHERE;
    machine->config.changed = NULL;
    run_on(machine, thread);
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
            depart(machine, thread);
    }
    if (machine->setting_up) {
        announce(machine, thread, NOBODY);
        primitive_tell(machine, EVENT_NEXT, thread);
        primitive_changed(machine, thread);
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
    struct thread **threads = memory_new((size_t)machine->slots_used, sizeof(struct thread *));
    size_t count = 0;
    for (int slot = 0; slot < machine->slots_used; slot++)
        if (machine->slots[slot] && machine->slots[slot]->kind != THREAD_UNUSED)
            threads[count++] = machine->slots[slot];
    qsort(threads, count, sizeof(struct thread *), by_name);

    for (size_t i = 0; i < count; i++) {
        struct thread *thread = threads[i];
        const bool running = thread->state != THREAD_GONE;
        if (thread->wait_object)
            sleepers_remove(&machine->sleepers, thread);
        if (running)
            machine->config.contexts->finish(thread);
        if (running || thread->kind == THREAD_ATOM)
            emit(machine, EVENT_CANCEL, thread, thread->actor, 0);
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
    sleepers_free(&machine->sleepers);
    free(machine);
}
