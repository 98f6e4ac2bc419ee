#include "engine/checker/execution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "engine/checker/checker.h"
#include "engine/machine/primitives.h"

enum {
    SPARE_COROUTINES = 8,      /* for set-up, close and background threads */
    MAX_INVISIBLE_STEPS = 256, /* steps run at once, after which an endless loop shows as a cycle */
    MAX_SET_UP_STEPS = 4000000, /* it runs outside the graph, where no cycle could show */
};

/* The `order` check tracks one sleeping atom in each run, and the search tries every atom as that
 * one. This keeps the order of the other sleepers out of the state. True until one is chosen. */
bool execution_needs_tracked_atom(const struct execution *exec)
{
    if (exec->search->mode == SEARCH_PLAIN || !(exec->config.checked & RULE_BIT(RULE_ORDER)))
        return false;
    for (int e = 0; e < exec->config.molecule.elements; e++)
        if (exec->aux.rules.of[e].tickets)
            return false;
    return true;
}

/* Failures without cause are bounded, so that they alone never keep a retry loop going. Each more
 * that is allowed adds the states over again, so only the smallest search has several. */
bool execution_may_fail_swap(const struct execution *exec)
{
    enum { IN_ONE_MOLECULE = 4, IN_MORE = 1 };
    int atoms = 0;
    for (int e = 0; e < exec->config.molecule.elements; e++)
        atoms += exec->search->atoms[e];
    return exec->aux.failed_swaps <
           (atoms <= exec->config.molecule.size ? IN_ONE_MOLECULE : IN_MORE);
}

static void name_thread(struct execution *exec, struct actor actor)
{
    actor.number = ++exec->named[actor.element + 1];
    exec->names[actor.slot] = actor;
}

static void on_event(void *context, const struct event *event)
{
    struct execution *exec = context;
    if (exec->coroutines->faulted)
        return;
    if (event->kind == EVENT_WARNING && !exec->reduction->frozen) {
        exec->warning = event->text;
        exec->warning_line = event->line;
        reduction_ignore_locks(exec->reduction);
    } else if (event->kind == EVENT_WAIT && exec->search->mode != SEARCH_PLAIN) {
        if (!exec->tracking)
            return;
        exec->tracking = false;
        exec->tracked = rules_queues(event->op);
    } else if (exec->recording && (event->kind == EVENT_ARRIVE || event->kind == EVENT_START)) {
        name_thread(exec, event->atom);
    }
    exec->broken |= rules_apply(&exec->config, &exec->aux.rules, exec->atoms, event);
}

bool execution_open(struct execution *exec, struct checker *checker, const struct search *search)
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
    *exec = (struct execution){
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
    if (!exec->coroutines)
        return false;
    if (checker->program->instrumented && search->mode != SEARCH_PLAIN) {
        exec->liveness = &checker->liveness;
        inputs_attach(&exec->inputs, checker, exec->coroutines);
    }
    exec->atoms = memory_new(slots, sizeof *exec->atoms);
    exec->names = memory_new(slots, sizeof *exec->names);
    memset(checker->water.start, 0, checker->water.size);
    if (checker->globals.size)
        memcpy(checker->globals.start, checker->initial_globals, checker->globals.size);
    exec->machine = machine_new(&(struct machine_config){
        .program = checker->program,
        .problem = problem,
        .water = (struct water *)checker->water.start,
        .contexts = &exec->coroutines->contexts,
        .sink = { on_event, exec },
        .keeps_slots = true,
    });
    return true;
}

void execution_close(struct execution *exec)
{
    machine_free(exec->machine);
    coroutines_free(exec->coroutines);
    free(exec->atoms);
    free(exec->names);
    free(exec->inputs.items);
    free(exec->windows.accesses);
}

static void record(struct execution *exec, enum move_kind kind, struct actor thread,
                   const struct thread *sleeper)
{
    struct trace *trace = exec->recording;
    if (!trace)
        return;
    trace->moves = memory_reserve(trace->moves, &exec->recording_capacity, trace->length + 1,
                                  sizeof *trace->moves);
    trace->moves[trace->length++] = (struct move){
        .kind = kind,
        .thread = exec->names[thread.slot],
        .sleeper = sleeper ? exec->names[sleeper->actor.slot] : NOBODY,
        .micros = MOVE_UNTIMED,
    };
}

/* What is wrong with the address that a user's call names, or NULL. Snapshots hold only live
 * memory, so to let any other be used would let one run leak into another. */
static const char *memory_fault(const struct execution *exec, const struct call *call)
{
    const bool access = op_uses_memory(call->op);
    if (!exec->program->instrumented || (!access && !op_uses_primitive(call->op)))
        return NULL;
    const uintptr_t start = (uintptr_t)call->object;
    const uintptr_t end = start + (access ? (uintptr_t)call->argument : 1);
    const int slot = coroutines_owner(exec->coroutines, start);
    if (slot < 0) {
        const uintptr_t globals = (uintptr_t)exec->program->globals;
        const bool global = start >= globals && end <= globals + exec->program->globals_size;
        const uintptr_t water = (uintptr_t)exec->machine->config.water;
        const bool ours = start >= water && end <= water + exec->program->size;
        return global || ours || (access && !call_writes(call)) ? NULL
                                                                : "writes through a bad pointer";
    }
    const struct coroutine *coroutine = coroutines_at(exec->coroutines, (size_t)slot);
    const uintptr_t heap = (uintptr_t)coroutine->arena->bytes;
    const uintptr_t error_number = (uintptr_t)&coroutine->thread.host.error_number;
    if (start < (uintptr_t)coroutine->live)
        return "uses the stack of a function or thread that has returned";
    return end <= (uintptr_t)coroutine || start == error_number ||
                   (start >= heap && end <= heap + coroutine->arena->used)
               ? NULL
               : "goes past the end of a block of memory";
}

static bool is_ready(const struct execution *exec, const struct thread *thread)
{
    return thread->state == THREAD_READY && !exec->coroutines->faulted;
}

/* Check the thread's next call for a fault, and say what a reduced search makes of it. */
static enum visibility inspect(struct execution *exec, const struct thread *thread)
{
    if (!is_ready(exec, thread))
        return VISIBLE;
    const struct call *call = &thread->host.call;
    const char *fault = memory_fault(exec, call);
    if (fault) {
        record(exec, MOVE_STEP, thread->actor, NULL);
        exec->coroutines->faulted = true;
        exec->coroutines->fault.line = call->line;
        snprintf(exec->coroutines->fault.text, sizeof exec->coroutines->fault.text, "%s at line %d",
                 fault, call->line);
        return VISIBLE;
    }
    if (call->op == OP_ATOMIC && exec->program->has_atomics && !exec->reduction->frozen)
        caveats_note_order(&exec->checker->caveats, &thread->host);
    if (exec->liveness && !exec->reduction->frozen)
        exec->reduction->refuted |= liveness_expose(exec->liveness, exec->coroutines, thread);
    if (exec->search->mode != SEARCH_REDUCED)
        return VISIBLE;
    const enum visibility visibility = reduction_observe(exec->reduction, exec->coroutines, thread);
    return thread->host.atomic.weak && execution_may_fail_swap(exec) ? VISIBLE : visibility;
}

/* Whether the search needs the state before this call, however little it shows. */
static bool is_choice_point(const struct execution *exec, const struct thread *thread)
{
    const enum op op = thread->host.call.op;
    /* The `order` check tracks one sleeping atom, so a post cannot run early here: that atom might
     * then never sleep. */
    if ((op == OP_SEM_POST || op == OP_COND_WAIT) && execution_needs_tracked_atom(exec))
        return true;
    const struct wait_queue *sleepers = machine_choices(exec->machine, thread);
    return sleepers && sleepers->count > 1;
}

/* If the call wakes a thread and `sleeper` is NULL, it wakes the oldest. */
static bool step(struct execution *exec, struct thread *thread, struct thread *sleeper)
{
    const struct wait_queue *sleepers = sleeper ? NULL : machine_choices(exec->machine, thread);
    if (sleepers)
        sleeper = sleepers->oldest;
    record(exec, MOVE_STEP, thread->actor, sleeper);
    exec->broadcast |= thread->host.call.op == OP_BROADCAST;
    return machine_step(exec->machine, thread, sleeper);
}

/* The window of the move in progress: see windows.h. */
struct window {
    bool open;
    bool taken; /* it has taken a lock or a permit */
    const void *guard;
    int mover;
};

static bool is_access(enum op op)
{
    return op == OP_READ || op == OP_WRITE || op == OP_SIGNAL || op == OP_BROADCAST ||
           op == OP_COND_WAIT;
}

/* Whether the thread's call lets no other thread move that could not before. A signal does not, if
 * all who wait for it need a mutex that this thread holds. */
static bool frees_nobody(const struct execution *exec, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    if (call->op != OP_SIGNAL && call->op != OP_BROADCAST)
        return op_uses_memory(call->op) || call->op == OP_YIELD;
    const struct wait_queue *queue = sleepers_on(&exec->machine->sleepers, call->object);
    for (size_t i = 0; queue && i < queue->count; i++) {
        const struct soft_mutex *mutex = queue->members[i]->host.call.other;
        if (!mutex || mutex->owner != thread->identity || exec->reduction->ignores_locks)
            return false;
    }
    return true;
}

/* The thread is about to make its call, while the window is open. */
static void pass_window(struct execution *exec, struct window *window, const struct thread *thread,
                        enum visibility visibility)
{
    const struct call *call = &thread->host.call;
    const bool own =
        coroutines_owner(exec->coroutines, (uintptr_t)call->object) == thread->actor.slot;
    /* No other thread knows of the memory of an atom that arrives in this move. */
    if (is_access(call->op) && visibility < INVISIBLE && !(own && window->mover < 0))
        windows_add(&exec->windows,
                    (struct window_access){
                        .start = call->object,
                        .size = op_uses_memory(call->op) ? (size_t)call->argument : 1,
                        .guard = window->guard,
                        .mover = window->mover,
                        .writes = call->op != OP_READ,
                        .own = own,
                    });
    if (visibility != DEFERRABLE) {
        window->open = visibility >= IN_WINDOW && frees_nobody(exec, thread);
    } else if (call->op != OP_BOND_END) {
        const struct soft_semaphore *semaphore = call->object;
        window->taken = true;
        window->guard = own || (call->op == OP_SEM_WAIT && semaphore->count > 1) ? NULL : semaphore;
    }
}

/* All that is in an open window could wait for the next call, so that call may follow at once. Not
 * so a second lock, since a deadlock may need the state between the two. */
static bool continues(const struct execution *exec, const struct window *window,
                      const struct thread *thread, enum visibility visibility)
{
    if (visibility >= (window->open ? IN_WINDOW : INVISIBLE))
        return true;
    if (!window->open || (exec->config.checked & RULE_BIT(RULE_ORDER)))
        return false;
    return visibility == RACE_FREE ||
           (visibility == DEFERRABLE && !window->taken && !machine_would_block(thread));
}

static bool retires_at_once(const struct execution *exec, const struct thread *thread)
{
    return exec->search->mode == SEARCH_REDUCED && is_ready(exec, thread) &&
           reduction_may_retire(exec->reduction, exec->coroutines, thread);
}

static void run_window(struct execution *exec, struct thread *thread, struct window window)
{
    for (int steps = 0;; steps++) {
        const enum visibility visibility = inspect(exec, thread);
        if (steps == MAX_INVISIBLE_STEPS || is_choice_point(exec, thread) ||
            !(continues(exec, &window, thread, visibility) || retires_at_once(exec, thread)))
            return;
        if (window.open)
            pass_window(exec, &window, thread, visibility);
        exec->only_looked &= visibility == LOCAL;
        step(exec, thread, NULL);
    }
}

static void run_invisible(struct execution *exec, struct thread *thread)
{
    run_window(exec, thread, (struct window){ .open = false });
}

static enum outcome finish_move(struct execution *exec, bool stepped)
{
    struct machine *machine = exec->machine;
    for (int slot = 0; stepped && slot < machine->threads.used; slot++) {
        const enum op op = machine->threads.slots[slot]->host.call.op;
        if (op == OP_BARRIER_RETURN || op == OP_THREAD_START)
            run_invisible(exec, machine->threads.slots[slot]);
    }
    /* This move may have popped the stack frame that another thread's next call points into. */
    for (int slot = 0; exec->program->instrumented && slot < machine->threads.used; slot++)
        if (is_ready(exec, machine->threads.slots[slot]) &&
            memory_fault(exec, &machine->threads.slots[slot]->host.call))
            inspect(exec, machine->threads.slots[slot]);
    exec->aux.slots = (uint16_t)machine->threads.used;
    exec->aux.setting_up = machine->setting_up != NULL;

    if (exec->coroutines->faulted && exec->coroutines->fault.limit)
        stepped = error_limit(&machine->failure, "%s", exec->coroutines->fault.text);
    if (!stepped)
        return OUTCOME_LIMIT;
    if (exec->coroutines->faulted && exec->search->mode == SEARCH_REDUCED)
        reduction_retire_late(exec->reduction);
    if (exec->reduction->refuted && exec->search->mode != SEARCH_PLAIN)
        return OUTCOME_RESTART;
    if (exec->coroutines->faulted) {
        exec->broken |= RULE_BIT(RULE_CRASH) & exec->config.checked;
        return OUTCOME_DEAD_END;
    }
    /* A solution that releases without end has no last state, and has long since broken `once`. */
    for (int e = 0; e < exec->config.molecule.elements; e++)
        if (exec->aux.rules.of[e].begun > 2 * (uint64_t)exec->search->atoms[e] + 2)
            return OUTCOME_DEAD_END;
    return OUTCOME_MOVED;
}

enum outcome execution_set_up(struct execution *exec)
{
    exec->coroutines->last_resume = MAX_SET_UP_STEPS;
    const bool stepped = machine_set_up(exec->machine);
    exec->coroutines->last_resume = 0;
    if (stepped && exec->machine->setting_up)
        run_invisible(exec, exec->machine->setting_up);
    return finish_move(exec, stepped);
}

bool execution_is_blocked(const struct execution *exec, const struct thread *thread)
{
    const struct call *call = &thread->host.call;
    return machine_would_block(thread) && !call_is_timed(call) &&
           !reduction_may_strand(exec->reduction, exec->coroutines, call->object);
}

bool execution_may_track(const struct execution *exec, const struct thread *thread)
{
    return thread->kind == THREAD_ATOM && thread->bond == UNBONDED &&
           rules_queues(thread->host.call.op) && execution_needs_tracked_atom(exec);
}

/* `mover` is the thread's slot, or below 0 for an atom that has just arrived. */
static bool advance(struct execution *exec, struct thread *thread, struct thread *sleeper,
                    int mover)
{
    const bool blocks = thread->state == THREAD_READY && machine_would_block(thread);
    struct window window = { .open = exec->search->mode == SEARCH_REDUCED &&
                                     thread->state == THREAD_READY && !blocks,
                             .mover = mover };
    if (window.open)
        pass_window(exec, &window, thread,
                    reduction_observe(exec->reduction, exec->coroutines, thread));
    /* An untracked timed wait that blocks matters only if it times out, so take both steps. */
    const bool runs_out =
        exec->search->mode != SEARCH_PLAIN && !exec->tracking && blocks &&
        call_is_timed(&thread->host.call) &&
        !reduction_may_strand(exec->reduction, exec->coroutines, thread->host.call.object);
    if (!step(exec, thread, sleeper) || (runs_out && !step(exec, thread, NULL)))
        return false;
    run_window(exec, thread, window);
    return true;
}

/* Arriving later can only break more rules, so an atom arrives when it can make its first call. */
static enum outcome arrive(struct execution *exec, int element)
{
    struct machine *machine = exec->machine;
    const int slot = machine->threads.used;
    /* In a search, a thread's number is its slot's. */
    machine->threads.arrived[element] = (uint32_t)slot;
    if (!machine_arrive(machine, element))
        return OUTCOME_LIMIT;
    struct thread *thread = machine->threads.slots[slot];
    record(exec, MOVE_STEP, thread->actor, NULL);

    const struct call *call = &thread->host.call;
    const enum search_mode mode = exec->search->mode;
    enum visibility visibility;
    for (int steps = 0;
         (visibility = inspect(exec, thread)) >= INVISIBLE && steps < MAX_INVISIBLE_STEPS &&
         (op_uses_memory(call->op) || call->op == OP_YIELD);
         steps++)
        step(exec, thread, NULL);
    /* A race shows only in a state where both threads stand before their accesses. */
    const bool may_race = op_uses_memory(call->op) && visibility != RACE_FREE;
    if (mode == SEARCH_PLAIN || exec->reduction->rewrites || exec->reduction->refuted ||
        !is_ready(exec, thread) || may_race)
        return finish_move(exec, true);
    if (exec->tracking ? !execution_may_track(exec, thread) : execution_is_blocked(exec, thread))
        return OUTCOME_REDUNDANT;
    const struct wait_queue *sleepers = machine_choices(machine, thread);
    if (mode == SEARCH_SHORTEST && !exec->tracking)
        return finish_move(exec, true);
    return finish_move(exec, (sleepers && sleepers->count > 1) ||
                                 advance(exec, thread, NULL, -1 - element));
}

/* A swap that expects a stale value fails anyway, so that is an ordinary step. */
static enum outcome fail_swap(struct execution *exec, struct thread *thread)
{
    const bool without_cause = machine_can_fail(thread);
    record(exec, without_cause ? MOVE_SPURIOUS : MOVE_STEP, thread->actor, NULL);
    exec->aux.failed_swaps += without_cause;
    machine_fail_spuriously(exec->machine, thread);
    run_invisible(exec, thread);
    return finish_move(exec, true);
}

static enum outcome perform(struct execution *exec, struct choice choice)
{
    struct machine *machine = exec->machine;
    if (choice.kind == CHOICE_ARRIVE)
        return arrive(exec, choice.who);
    struct thread *const *threads = machine->threads.slots;
    if (choice.kind == CHOICE_STEP) {
        struct thread *sleeper = choice.sleeper < 0 ? NULL : threads[choice.sleeper];
        return finish_move(exec, advance(exec, threads[choice.who], sleeper, choice.who));
    }
    if (choice.kind == CHOICE_RECHECK) {
        machine_wake_spuriously(machine, threads[choice.who]);
        return machine_would_block(threads[choice.who])
                   ? OUTCOME_REDUNDANT
                   : finish_move(exec, advance(exec, threads[choice.who], NULL, choice.who));
    }
    if (choice.kind == CHOICE_SPURIOUS) {
        if (!machine_awaits_signal(threads[choice.who]))
            return fail_swap(exec, threads[choice.who]);
        record(exec, MOVE_SPURIOUS, threads[choice.who]->actor, NULL);
        machine_wake_spuriously(machine, threads[choice.who]);
        return finish_move(exec, true);
    }
    record(exec, MOVE_CLOSE, NOBODY, NULL);
    exec->aux.closed = true;
    const bool started = machine_start_closer(machine);
    if (started)
        run_invisible(exec, machine->threads.slots[machine->threads.used - 1]);
    return finish_move(exec, started);
}

/* Once the tracked atom is released or cancelled, nobody can overtake it any more. */
static bool tracking_is_over(const struct execution *exec)
{
    for (int e = 0; e < exec->config.molecule.elements; e++)
        if (exec->aux.rules.of[e].tickets && !exec->aux.rules.of[e].oldest)
            return exec->search->mode != SEARCH_PLAIN;
    return false;
}

enum outcome execution_move(struct execution *exec, struct choice choice)
{
    exec->coroutines->faulted = false;
    exec->coroutines->fault.text[0] = '\0';
    exec->coroutines->moves++;
    exec->inputs.count = 0;
    exec->only_looked = true;
    exec->broadcast = false;
    exec->broken = 0;
    exec->tracking = choice.track;
    exec->tracked = false;
    const enum outcome outcome = perform(exec, choice);
    if (outcome == OUTCOME_MOVED && (choice.track != exec->tracked || tracking_is_over(exec)))
        return OUTCOME_REDUNDANT;
    return outcome;
}
