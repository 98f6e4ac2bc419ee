#include "engine/checker/execution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/checker.h"

enum {
    SPARE_COROUTINES = 8,      /* for set-up, close and background threads */
    MAX_INVISIBLE_STEPS = 256, /* steps run at once, after which an endless loop shows as a cycle */
    MAX_SET_UP_STEPS = 4000000, /* it runs outside the graph, where no cycle could show */
};

/* The `order` check tracks one sleeping atom in each run, and the search tries every atom as that
 * one. This keeps the order of the other sleepers out of the state. True until one is chosen. */
bool execution_needs_tracked_atom(const struct execution *execution)
{
    if (execution->search->mode == SEARCH_PLAIN ||
        !(execution->config.checked & RULE_BIT(RULE_ORDER)))
        return false;
    for (int e = 0; e < execution->config.molecule.elements; e++)
        if (execution->aux.rules.of[e].tickets)
            return false;
    return true;
}

static void name_thread(struct execution *execution, struct actor actor)
{
    actor.number = ++execution->named[actor.element + 1];
    execution->names[actor.slot] = actor;
}

static void on_event(void *context, const struct event *event)
{
    struct execution *execution = context;
    if (execution->coroutines->faulted)
        return;
    if (event->kind == EVENT_WARNING) {
        execution->warning = event->text;
        execution->warning_line = event->line;
        reduction_ignore_locks(execution->reduction);
    } else if (event->kind == EVENT_WAIT && execution->search->mode != SEARCH_PLAIN) {
        if (!execution->tracking)
            return;
        execution->tracking = false;
        execution->tracked = rules_queues(event->op);
    } else if (execution->recording &&
               (event->kind == EVENT_ARRIVE || event->kind == EVENT_START)) {
        name_thread(execution, event->atom);
    }
    execution->broken |=
        rules_apply(&execution->config, &execution->aux.rules, execution->atoms, event);
}

bool execution_open(struct execution *execution, struct checker *checker,
                    const struct search *search)
{
    const struct problem *problem = checker->problem;
    const struct molecule *molecule = &problem->molecule;
    size_t atoms = 0;
    bool balanced = molecule->compositions == 1;
    for (int e = 0; e < molecule->elements; e++) {
        atoms += (size_t)search->atoms[e];
        balanced &=
            search->atoms[e] == search->atoms[0] / molecule->need[0][0] * molecule->need[0][e];
    }
    const size_t slots = (checker->program->instrumented ? 2 * atoms : atoms) + SPARE_COROUTINES;
    *execution = (struct execution){
        .search = search,
        .checker = checker,
        .program = checker->program,
        .reduction = &checker->reduction,
        .coroutines = coroutines_new(checker->program, slots),
        .config = { .molecule = *molecule,
                    .has_leader = problem->has_leader,
                    .leader_element = problem->leader_element,
                    .checked = search->wanted,
                    .anonymous = balanced && !problem->has_leader },
    };
    if (!execution->coroutines)
        return false;
    execution->atoms = memory_new(slots, sizeof *execution->atoms);
    execution->names = memory_new(slots, sizeof *execution->names);
    memset(checker->water.start, 0, checker->water.size);
    if (checker->globals.size)
        memcpy(checker->globals.start, checker->initial_globals, checker->globals.size);
    execution->machine = machine_new(&(struct machine_config){
        .program = checker->program,
        .problem = problem,
        .water = (struct water *)checker->water.start,
        .contexts = &execution->coroutines->contexts,
        .sink = { on_event, execution },
        .keeps_slots = true,
    });
    return true;
}

void execution_close(struct execution *execution)
{
    machine_free(execution->machine);
    coroutines_free(execution->coroutines);
    free(execution->atoms);
    free(execution->names);
}

static void record(struct execution *execution, enum move_kind kind, struct actor thread,
                   const struct thread *sleeper)
{
    struct trace *trace = execution->recording;
    if (!trace)
        return;
    trace->moves = memory_reserve(trace->moves, &execution->recording_capacity, trace->length + 1,
                                  sizeof *trace->moves);
    trace->moves[trace->length++] = (struct move){
        .kind = kind,
        .thread = execution->names[thread.slot],
        .sleeper = sleeper ? execution->names[sleeper->actor.slot] : NOBODY,
        .micros = MOVE_UNTIMED,
    };
}

/* What is wrong with the address that a user's call names, or NULL. Snapshots hold only live
 * memory, so to let any other be used would let one run leak into another. */
static const char *memory_fault(const struct execution *execution, const struct call *call)
{
    const bool access = op_uses_memory(call->op);
    if (!execution->program->instrumented || (!access && !op_uses_primitive(call->op)))
        return NULL;
    const uintptr_t start = (uintptr_t)call->object;
    const uintptr_t end = start + (access ? (uintptr_t)call->argument : 1);
    const int slot = coroutines_owner(execution->coroutines, start);
    if (slot < 0) {
        const uintptr_t globals = (uintptr_t)execution->program->globals;
        const bool global = start >= globals && end <= globals + execution->program->globals_size;
        const uintptr_t water = (uintptr_t)execution->machine->config.water;
        const bool ours = start >= water && end <= water + execution->program->size;
        return global || ours || (access && !call_writes(call)) ? NULL
                                                                : "writes through a bad pointer";
    }
    const struct coroutine *coroutine = coroutines_at(execution->coroutines, (size_t)slot);
    const uintptr_t heap = (uintptr_t)coroutine->arena->bytes;
    const uintptr_t error_number = (uintptr_t)&coroutine->thread.host.error_number;
    if (start < (uintptr_t)coroutine->live)
        return "uses the stack of a function or thread that has returned";
    return end <= (uintptr_t)coroutine || start == error_number ||
                   (start >= heap && end <= heap + coroutine->arena->used)
               ? NULL
               : "goes past the end of a block of memory";
}

static bool is_ready(const struct execution *execution, const struct thread *thread)
{
    return thread->state == THREAD_READY && !execution->coroutines->faulted;
}

/* Check the thread's next call for a fault; true if a reduced search may make it at once. */
static bool inspect(struct execution *execution, const struct thread *thread)
{
    if (!is_ready(execution, thread))
        return false;
    const struct call *call = &thread->host.call;
    const char *fault = memory_fault(execution, call);
    if (fault) {
        record(execution, MOVE_STEP, thread->actor, NULL);
        execution->coroutines->faulted = true;
        execution->coroutines->fault.line = call->line;
        snprintf(execution->coroutines->fault.text, sizeof execution->coroutines->fault.text,
                 "%s at line %d", fault, call->line);
        return false;
    }
    if (execution->search->mode != SEARCH_REDUCED ||
        !reduction_observe(execution->reduction, execution->coroutines, thread))
        return false;
    /* The `order` check tracks one sleeping atom, so a post cannot run early here: that atom might
     * then never sleep. */
    if ((call->op == OP_SEM_POST || call->op == OP_COND_WAIT) &&
        execution_needs_tracked_atom(execution))
        return false;
    const struct wait_queue *sleepers = machine_choices(execution->machine, thread);
    return !sleepers || sleepers->count == 1;
}

/* If the call wakes a thread and `sleeper` is NULL, it wakes the oldest. */
static bool step(struct execution *execution, struct thread *thread, struct thread *sleeper)
{
    const struct wait_queue *sleepers =
        sleeper ? NULL : machine_choices(execution->machine, thread);
    if (sleepers)
        sleeper = sleepers->oldest;
    record(execution, MOVE_STEP, thread->actor, sleeper);
    return machine_step(execution->machine, thread, sleeper);
}

static void run_invisible(struct execution *execution, struct thread *thread)
{
    for (int steps = 0; inspect(execution, thread) && steps < MAX_INVISIBLE_STEPS; steps++)
        step(execution, thread, NULL);
}

static enum outcome finish_move(struct execution *execution, bool stepped)
{
    struct machine *machine = execution->machine;
    for (int slot = 0; stepped && slot < machine->threads.used; slot++) {
        const enum op op = machine->threads.slots[slot]->host.call.op;
        if (op == OP_BARRIER_RETURN || op == OP_THREAD_START)
            run_invisible(execution, machine->threads.slots[slot]);
    }
    /* This move may have popped the stack frame that another thread's next call points into. */
    for (int slot = 0; execution->program->instrumented && slot < machine->threads.used; slot++)
        if (is_ready(execution, machine->threads.slots[slot]) &&
            memory_fault(execution, &machine->threads.slots[slot]->host.call))
            inspect(execution, machine->threads.slots[slot]);
    execution->aux.slots = (uint16_t)machine->threads.used;
    execution->aux.setting_up = machine->setting_up != NULL;

    if (execution->coroutines->faulted && execution->coroutines->fault.limit)
        stepped = error_limit(&machine->failure, "%s", execution->coroutines->fault.text);
    if (!stepped)
        return OUTCOME_LIMIT;
    if (execution->reduction->refuted && execution->search->mode != SEARCH_PLAIN)
        return OUTCOME_RESTART;
    if (execution->coroutines->faulted) {
        execution->broken |= RULE_BIT(RULE_CRASH) & execution->config.checked;
        return OUTCOME_DEAD_END;
    }
    /* A solution that releases without end has no last state, and has long since broken `once`. */
    for (int e = 0; e < execution->config.molecule.elements; e++)
        if (execution->aux.rules.of[e].begun > 2 * (uint64_t)execution->search->atoms[e] + 2)
            return OUTCOME_DEAD_END;
    return OUTCOME_MOVED;
}

enum outcome execution_set_up(struct execution *execution)
{
    execution->coroutines->last_resume = MAX_SET_UP_STEPS;
    const bool stepped = machine_set_up(execution->machine);
    execution->coroutines->last_resume = 0;
    if (stepped && execution->machine->setting_up)
        run_invisible(execution, execution->machine->setting_up);
    return finish_move(execution, stepped);
}

bool execution_is_blocked(const struct thread *thread)
{
    return machine_would_block(thread) && !call_is_timed(&thread->host.call);
}

bool execution_may_track(const struct execution *execution, const struct thread *thread)
{
    return thread->kind == THREAD_ATOM && thread->bond == UNBONDED &&
           rules_queues(thread->host.call.op) && execution_needs_tracked_atom(execution);
}

static bool advance(struct execution *execution, struct thread *thread, struct thread *sleeper)
{
    /* An untracked timed wait that blocks matters only if it times out, so take both steps. */
    const bool runs_out = execution->search->mode != SEARCH_PLAIN && !execution->tracking &&
                          thread->state == THREAD_READY && machine_would_block(thread);
    if (!step(execution, thread, sleeper) || (runs_out && !step(execution, thread, NULL)))
        return false;
    run_invisible(execution, thread);
    return true;
}

/* Arriving later can only break more rules, so an atom arrives when it can make its first call. */
static enum outcome arrive(struct execution *execution, int element)
{
    struct machine *machine = execution->machine;
    const int slot = machine->threads.used;
    machine->threads.arrived[element] =
        (uint32_t)slot; /* in a search, a thread's number is its slot's */
    if (!machine_arrive(machine, element))
        return OUTCOME_LIMIT;
    struct thread *thread = machine->threads.slots[slot];
    record(execution, MOVE_STEP, thread->actor, NULL);

    const struct call *call = &thread->host.call;
    const enum search_mode mode = execution->search->mode;
    for (int steps = 0; inspect(execution, thread) && steps < MAX_INVISIBLE_STEPS &&
                        (op_uses_memory(call->op) || call->op == OP_YIELD);
         steps++)
        step(execution, thread, NULL);
    if (mode == SEARCH_PLAIN || execution->reduction->rewrites || execution->reduction->refuted ||
        !is_ready(execution, thread) || op_uses_memory(call->op))
        return finish_move(execution, true);
    if (execution->tracking ? !execution_may_track(execution, thread)
                            : execution_is_blocked(thread))
        return OUTCOME_REDUNDANT;
    const struct wait_queue *sleepers = machine_choices(machine, thread);
    if (mode == SEARCH_SHORTEST && !execution->tracking)
        return finish_move(execution, true);
    return finish_move(execution,
                       (sleepers && sleepers->count > 1) || advance(execution, thread, NULL));
}

static enum outcome perform(struct execution *execution, struct choice choice)
{
    struct machine *machine = execution->machine;
    if (choice.kind == CHOICE_ARRIVE)
        return arrive(execution, choice.who);
    if (choice.kind == CHOICE_STEP)
        return finish_move(
            execution, advance(execution, machine->threads.slots[choice.who],
                               choice.sleeper < 0 ? NULL : machine->threads.slots[choice.sleeper]));
    if (choice.kind == CHOICE_SPURIOUS) {
        record(execution, MOVE_SPURIOUS, machine->threads.slots[choice.who]->actor, NULL);
        machine_wake_spuriously(machine, machine->threads.slots[choice.who]);
        return finish_move(execution, true);
    }
    record(execution, MOVE_CLOSE, NOBODY, NULL);
    execution->aux.closed = true;
    const bool started = machine_start_closer(machine);
    if (started)
        run_invisible(execution, machine->threads.slots[machine->threads.used - 1]);
    return finish_move(execution, started);
}

/* Once the tracked atom is released or cancelled, nobody can overtake it any more. */
static bool tracking_is_over(const struct execution *execution)
{
    for (int e = 0; e < execution->config.molecule.elements; e++)
        if (execution->aux.rules.of[e].tickets && !execution->aux.rules.of[e].oldest)
            return execution->search->mode != SEARCH_PLAIN;
    return false;
}

enum outcome execution_move(struct execution *execution, struct choice choice)
{
    execution->coroutines->faulted = false;
    execution->coroutines->fault.text[0] = '\0';
    execution->broken = 0;
    execution->tracking = choice.track;
    execution->tracked = false;
    const enum outcome outcome = perform(execution, choice);
    if (outcome == OUTCOME_MOVED &&
        (choice.track != execution->tracked || tracking_is_over(execution)))
        return OUTCOME_REDUNDANT;
    return outcome;
}
