#include "engine/checker/steps.h"

#include <stdio.h>

#include "base/memory.h"
#include "engine/checker/checker.h"
#include "engine/machine/primitives.h"

void steps_record(struct execution *exec, enum move_kind kind, struct actor thread,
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

static const char overrun[] = "goes past the end of a block of memory";

const char *steps_memory_fault(const struct execution *exec, const struct call *call)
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
        return "uses the stack of a finished function or thread";
    return end <= (uintptr_t)coroutine || start == error_number ||
                   (start >= heap && end <= heap + coroutine->arena->used)
               ? NULL
               : overrun;
}

bool steps_is_ready(const struct execution *exec, const struct thread *thread)
{
    return thread->state == THREAD_READY && !exec->coroutines->faulted;
}

enum visibility steps_inspect(struct execution *exec, const struct thread *thread)
{
    if (!steps_is_ready(exec, thread))
        return VISIBLE;
    const struct call *call = &thread->host.call;
    const char *fault = steps_memory_fault(exec, call);
    if (fault) {
        steps_record(exec, MOVE_STEP, thread->actor, NULL);
        exec->coroutines->faulted = true;
        exec->coroutines->fault.line = call->line;
        exec->coroutines->fault.kind = fault == overrun ? FAULT_OVERRUN : FAULT_CRASH;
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
    if (call->op == OP_BOND_BEGIN && execution_begins_early(exec))
        return INVISIBLE;
    const enum visibility visibility = reduction_observe(exec->reduction, exec->coroutines, thread);
    /* A read that is to be joined to its swap must begin a move. */
    if (visibility == RACE_FREE && exec->liveness &&
        reduction_swapped_word(exec->reduction, exec->coroutines, thread) >= 0 &&
        !call_writes(call))
        return VISIBLE;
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

bool steps_take(struct execution *exec, struct thread *thread, struct thread *sleeper)
{
    const struct wait_queue *sleepers = sleeper ? NULL : machine_choices(exec->machine, thread);
    if (sleepers)
        sleeper = sleepers->oldest;
    steps_record(exec, MOVE_STEP, thread->actor, sleeper);
    if (thread->host.call.op == OP_WRITE && exec->reduction->late_count &&
        exec->search->mode == SEARCH_REDUCED)
        exec->aux.initialized |=
            reduction_late_written(exec->reduction, exec->coroutines, &thread->host.call);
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
    return exec->search->mode == SEARCH_REDUCED && steps_is_ready(exec, thread) &&
           reduction_may_retire(exec->reduction, exec->coroutines, thread);
}

static void run_window(struct execution *exec, struct thread *thread, struct window window)
{
    for (int steps = 0;; steps++) {
        const enum visibility visibility = steps_inspect(exec, thread);
        if (steps == MAX_INVISIBLE_STEPS || is_choice_point(exec, thread) ||
            !(continues(exec, &window, thread, visibility) || retires_at_once(exec, thread)))
            return;
        if (window.open)
            pass_window(exec, &window, thread, visibility);
        exec->only_looked &= visibility == LOCAL;
        steps_take(exec, thread, NULL);
    }
}

void steps_run_invisible(struct execution *exec, struct thread *thread)
{
    run_window(exec, thread, (struct window){ .open = false });
}

bool steps_advance(struct execution *exec, struct thread *thread, struct thread *sleeper, int mover)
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
    if (!steps_take(exec, thread, sleeper) || (runs_out && !steps_take(exec, thread, NULL)))
        return false;
    run_window(exec, thread, window);
    return true;
}
