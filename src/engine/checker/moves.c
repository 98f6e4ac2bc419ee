/* Making each kind of move, and judging its outcome. */
#include "engine/checker/checker.h"
#include "engine/checker/steps.h"

enum { MAX_SET_UP_STEPS = 4000000 }; /* it runs outside the graph, where no cycle could show */

static enum outcome finish_move(struct execution *exec, bool stepped)
{
    struct machine *machine = exec->machine;
    for (int slot = 0; stepped && slot < machine->threads.used; slot++) {
        const enum op op = machine->threads.slots[slot]->host.call.op;
        if (op == OP_BARRIER_RETURN || op == OP_THREAD_START)
            steps_run_invisible(exec, machine->threads.slots[slot]);
    }
    /* This move may have popped the stack frame that another thread's next call points into. */
    for (int slot = 0; exec->program->instrumented && slot < machine->threads.used; slot++)
        if (steps_is_ready(exec, machine->threads.slots[slot]) &&
            steps_memory_fault(exec, &machine->threads.slots[slot]->host.call))
            steps_inspect(exec, machine->threads.slots[slot]);
    exec->aux.slots = (uint16_t)machine->threads.used;
    exec->aux.setting_up = machine->setting_up != NULL;

    if (exec->coroutines->faulted && fault_is_limit(exec->coroutines->fault.kind)) {
        exec->checker->caveats.wrong_shape |= exec->coroutines->fault.kind == FAULT_WRONG_SHAPE;
        stepped = error_limit(&machine->failure, "%s", exec->coroutines->fault.text);
    }
    if (!stepped)
        return OUTCOME_LIMIT;
    if (exec->search->mode == SEARCH_REDUCED)
        reduction_note_losses(exec->reduction, exec->coroutines, &machine->leavers);
    if (exec->coroutines->faulted && exec->search->mode == SEARCH_REDUCED)
        reduction_retire_late(exec->reduction);
    if ((exec->broken & RULE_BIT(RULE_BOUNDARY)) && execution_begins_early(exec))
        reduction_begin_late(exec->reduction);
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
        steps_run_invisible(exec, exec->machine->setting_up);
    return finish_move(exec, stepped);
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
    steps_record(exec, MOVE_STEP, thread->actor, NULL);

    const struct call *call = &thread->host.call;
    const enum search_mode mode = exec->search->mode;
    enum visibility visibility;
    for (int steps = 0;
         (visibility = steps_inspect(exec, thread)) >= INVISIBLE && steps < MAX_INVISIBLE_STEPS &&
         (op_uses_memory(call->op) || call->op == OP_YIELD || call_is_once(call));
         steps++)
        steps_take(exec, thread, NULL);
    /* A race shows only in a state where both threads stand before their accesses. */
    const bool may_race = op_uses_memory(call->op) && visibility != RACE_FREE;
    /* Likewise, a try can be made to fail only in a state where the thread stands before it. */
    const bool may_fail = thread->host.atomic.weak && execution_may_fail_swap(exec);
    if (mode == SEARCH_PLAIN || exec->reduction->rewrites || exec->reduction->refuted ||
        !steps_is_ready(exec, thread) || may_race || may_fail)
        return finish_move(exec, true);
    if (exec->tracking ? !execution_may_track(exec, thread) : execution_is_blocked(exec, thread))
        return OUTCOME_REDUNDANT;
    const struct wait_queue *sleepers = machine_choices(machine, thread);
    if (mode == SEARCH_SHORTEST && !exec->tracking)
        return finish_move(exec, true);
    return finish_move(exec, (sleepers && sleepers->count > 1) ||
                                 steps_advance(exec, thread, NULL, -1 - element));
}

static enum outcome fail_swap(struct execution *exec, struct thread *thread)
{
    steps_record(exec, MOVE_SPURIOUS, thread->actor, NULL);
    exec->aux.failed_swaps++;
    machine_fail_spuriously(exec->machine, thread);
    steps_run_invisible(exec, thread);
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
        return finish_move(exec, steps_advance(exec, threads[choice.who], sleeper, choice.who));
    }
    if (choice.kind == CHOICE_RECHECK) {
        machine_wake_spuriously(machine, threads[choice.who]);
        return machine_would_block(threads[choice.who])
                   ? OUTCOME_REDUNDANT
                   : finish_move(exec, steps_advance(exec, threads[choice.who], NULL, choice.who));
    }
    if (choice.kind == CHOICE_SPURIOUS) {
        if (!machine_awaits_signal(threads[choice.who]))
            return fail_swap(exec, threads[choice.who]);
        steps_record(exec, MOVE_SPURIOUS, threads[choice.who]->actor, NULL);
        machine_wake_spuriously(machine, threads[choice.who]);
        return finish_move(exec, true);
    }
    steps_record(exec, MOVE_CLOSE, NOBODY, NULL);
    exec->aux.closed = true;
    const bool started = machine_start_closer(machine);
    if (started)
        steps_run_invisible(exec, machine->threads.slots[machine->threads.used - 1]);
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
    exec->coroutines->fault.kind = FAULT_CRASH;
    exec->coroutines->moves++;
    exec->inputs.count = 0;
    exec->only_looked = true;
    exec->broadcast = false;
    exec->machine->leavers.lost_condition = NULL;
    exec->machine->leavers.lost_barrier = false;
    exec->broken = 0;
    exec->tracking = choice.track;
    exec->tracked = false;
    const enum outcome outcome = perform(exec, choice);
    if (outcome == OUTCOME_MOVED && (choice.track != exec->tracked || tracking_is_over(exec)))
        return OUTCOME_REDUNDANT;
    return outcome;
}
