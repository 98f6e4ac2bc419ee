#include "engine/stepped/stepper.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/machine/pthreads.h"
#include "engine/stepped/possible_moves.h"

/* In step delays: when a timed wait runs out, and the latest that a spurious wake-up comes. */
enum { TIMEOUT_STEPS = 8, SPURIOUS_STEPS = 6, SPURIOUS_ONE_IN = 3 };

static void on_event(void *context, const struct event *event)
{
    struct stepper *stepper = context;
    stepper->shutdown.releases += event->kind == EVENT_BOND_BEGIN;
    if (stepper->detectors)
        detectors_event(stepper->detectors, event);
    emitter_emit(&stepper->emitter, event);
}

static void set_timer(struct stepper *stepper, const struct thread *thread)
{
    const uint64_t seed = stepper->scenario->seed, index = stepper->timers++;
    const struct delays *delays = &stepper->delays;
    struct timer next = {
        .due = stepper->emitter.micros +
               (int64_t)(random_draw(seed, DRAW_JITTER, index) % (uint64_t)(delays->jitter + 1)),
        .draw = random_draw(seed, DRAW_TIE, index),
        .slot = thread->actor.slot,
    };
    ready_heap_cancel(&stepper->ready_heap, next.slot);

    const uint64_t draw = random_draw(seed, DRAW_SPURIOUS, index);
    if (thread->state == THREAD_READY) {
        next.due += thread->host.call.op == OP_BOND_END ? delays->bond : delays->step;
    } else if (machine_can_time_out(thread)) {
        next.due += TIMEOUT_STEPS * delays->step;
    } else if (stepper->scenario->spurious && machine_awaits_signal(thread) &&
               draw % SPURIOUS_ONE_IN == 0) {
        next.due += (int64_t)(1 + draw / SPURIOUS_ONE_IN % SPURIOUS_STEPS) * delays->step;
        next.spurious = true;
    } else {
        return;
    }
    ready_heap_add(&stepper->ready_heap, next);
}

static void on_change(void *context, struct thread *thread)
{
    struct stepper *stepper = context;
    if (stepper->detectors)
        detectors_changed(stepper->detectors, thread);
    set_timer(stepper, thread);
}

static void on_allocation(void *context, const void *block, size_t size)
{
    const struct stepper *stepper = context;
    detectors_forget(stepper->detectors, block, size);
}

static bool is_still(const struct stepper *stepper)
{
    return stepper->livelocked || stepper->ready_heap.count == stepper->ready_heap.spurious;
}

static bool is_exhausted(const struct stepper *stepper)
{
    return stepper->detectors && detectors_exhausted(stepper->detectors) && !is_still(stepper);
}

static bool any_held_back(const struct stepper *stepper)
{
    const struct machine *machine = stepper->machine;
    for (int slot = 0; slot < machine->threads.used; slot++)
        if (machine->threads.slots[slot] &&
            scheduler_holds_back(stepper, machine->threads.slots[slot]))
            return true;
    return false;
}

static void cancel_all(void *machine)
{
    machine_cancel_all(machine);
}

/* Ends the run, unless some thread can still move. */
static bool finish_shutdown(struct stepper *stepper)
{
    struct ready_heap *ready = &stepper->ready_heap;
    while (ready->count &&
           (ready->heap->spurious ||
            scheduler_holds_back(stepper, stepper->machine->threads.slots[ready->heap->slot])))
        ready_heap_cancel(ready, ready->heap->slot);
    const bool exhausted = is_exhausted(stepper);
    if (ready->count && !stepper->livelocked && !exhausted)
        return false;
    stepper->shutdown.judged |= exhausted;
    shutdown_finish(&stepper->shutdown, &stepper->emitter, any_held_back(stepper), cancel_all,
                    stepper->machine);
    return true;
}

static bool rests_by_schedule(struct stepper *stepper)
{
    const struct scenario *scenario = stepper->scenario;
    const bool rests = stepper->schedule_next < scenario->schedule_length &&
                       scenario->schedule[stepper->schedule_next].kind == MOVE_REST;
    stepper->schedule_next += rests;
    return rests;
}

static struct actor arriving_atom(const struct stepper *stepper, const struct plan *plan)
{
    return (struct actor){ .number = stepper->machine->threads.arrived[plan->element] + 1,
                           .element = (int8_t)plan->element };
}

static void foresee_arrival(struct stepper *stepper)
{
    struct plan next;
    struct error reported_by_the_next_step;
    if (emitter_wants_foresight(&stepper->emitter) &&
        scheduler_plan(stepper, &(struct request){ .kind = REQUEST_CLOCK }, &next,
                       &reported_by_the_next_step) &&
        next.kind == PLAN_ARRIVAL)
        emitter_foresee(&stepper->emitter, arriving_atom(stepper, &next));
}

static void end_step(struct stepper *stepper)
{
    const bool still = is_still(stepper);
    const struct thread *setting_up = stepper->machine->setting_up;
    stepper->at_rest = false;
    if (stepper->shutdown.stage == SHUTDOWN_UNDER_WAY) {
        if (finish_shutdown(stepper))
            return;
    } else if (still && setting_up && stepper->crash_record) {
        /* No atom can arrive, so no other rule would notice. */
        fault_raise(FAULT_CRASH, setting_up->host.call.line,
                    "never finishes setting up: it is stuck at line %d",
                    setting_up->host.call.line);
    } else if (still &&
               (rests_by_schedule(stepper) || !arrivals_next(&stepper->arrivals) || setting_up)) {
        stepper->at_rest = true;
        emitter_announce(&stepper->emitter, EVENT_REST);
    }
    foresee_arrival(stepper);
    emitter_end_step(&stepper->emitter);
}

static bool arrive(struct stepper *stepper, const struct plan *plan)
{
    if (!machine_arrive(stepper->machine, plan->element))
        return false;
    if (plan->arrival)
        emitter_arrived(&stepper->emitter, plan->arrival);
    arrivals_take(&stepper->arrivals, plan->arrival, plan->micros);
    return true;
}

static void begin_shutdown(struct stepper *stepper)
{
    struct machine *machine = stepper->machine;
    arrivals_stop(&stepper->arrivals);
    shutdown_begin(&stepper->shutdown, &stepper->emitter, is_still(stepper), stepper->at_rest);
    /* With no thread to spare for the solution's own close, the machine cancels the waiters. */
    if (machine->config.program->close && thread_table_count(&machine->threads) > 0)
        machine_start_closer(machine);
}

static struct move move_of(const struct stepper *stepper, const struct plan *plan)
{
    struct move move = {
        .kind = plan->kind == PLAN_SPURIOUS ? MOVE_SPURIOUS : MOVE_STEP,
        .thread = plan->thread ? plan->thread->actor : NOBODY,
        .sleeper = plan->sleeper ? plan->sleeper->actor : NOBODY,
        .micros = stepper->retimed || plan->timed ? plan->micros : MOVE_UNTIMED,
    };
    if (plan->kind == PLAN_CLOSE)
        move.kind = MOVE_CLOSE;
    if (plan->kind == PLAN_ARRIVAL)
        move.thread = arriving_atom(stepper, plan);
    return move;
}

static void before_instrumented_step(struct stepper *stepper, const struct plan *plan,
                                     struct move move)
{
    struct crash_record *crash_record = stepper->crash_record;
    crash_record->move = move;
    crash_record->micros = plan->micros;
    crash_record->thread = move.thread;
    crash_record->line = plan->thread ? plan->thread->host.call.line : 0;
    const bool calls = plan->kind == PLAN_STEP || (plan->thread && machine_can_fail(plan->thread));
    detectors_before(stepper->detectors, calls ? plan->thread : NULL);
}

static void after_instrumented_step(struct stepper *stepper)
{
    detectors_after(stepper->detectors);
    stepper->livelocked =
        cycle_closed(stepper->detectors->cycle) && scheduler_only_repeats(stepper);
    if (stepper->livelocked)
        detectors_report_spin(stepper->detectors);
}

static bool take_step(struct stepper *stepper, const struct plan *plan, struct error *error)
{
    const struct emitter before = stepper->emitter;
    const struct move move = move_of(stepper, plan);
    stepper->emitter.step++;
    stepper->emitter.micros = plan->micros;
    const bool instrumented = stepper->detectors && plan->kind != PLAN_CLOSE;
    if (instrumented)
        before_instrumented_step(stepper, plan, move);

    bool taken = true;
    if (plan->kind == PLAN_ARRIVAL)
        taken = arrive(stepper, plan);
    else if (plan->kind == PLAN_STEP)
        taken = machine_step(stepper->machine, plan->thread, plan->sleeper);
    else if (plan->kind == PLAN_SPURIOUS && machine_can_fail(plan->thread))
        machine_fail_spuriously(stepper->machine, plan->thread);
    else if (plan->kind == PLAN_SPURIOUS)
        machine_wake_spuriously(stepper->machine, plan->thread);
    else
        begin_shutdown(stepper);
    if (!taken) {
        stepper->emitter = before;
        *error = stepper->machine->failure;
        return false;
    }
    if (instrumented)
        after_instrumented_step(stepper);
    stepper->last = move;
    return true;
}

static void retime(struct stepper *stepper, struct delays delays)
{
    stepper->delays = delays;
    stepper->retimed = true;
    for (int slot = 0; slot < stepper->machine->threads.used; slot++) {
        const struct timer *next = ready_heap_find(&stepper->ready_heap, (uint16_t)slot);
        if (next && !next->spurious)
            set_timer(stepper, stepper->machine->threads.slots[slot]);
    }
}

static enum step_result handle(struct run *run, const struct request *request, struct error *error)
{
    struct stepper *stepper = (struct stepper *)run;
    const bool planned = stepper->planned && request->kind == REQUEST_CLOCK;
    stepper->planned = false;
    if (request->kind == REQUEST_DELAYS) {
        retime(stepper, request->delays);
        return STEPPED_NOTHING;
    }
    struct plan plan = stepper->next;
    if (!planned && !scheduler_plan(stepper, request, &plan, error))
        return STEPPED_FAILED;
    if (plan.kind == PLAN_NOTHING)
        return STEPPED_NOTHING;
    if (plan.kind == PLAN_STEP && is_exhausted(stepper)) {
        error_limit(error,
                    "no atom has arrived, bonded or left in %" PRIu64 " steps, and the threads "
                    "never repeat themselves: does a loop near line %d count for ever?",
                    stepper->detectors->steps_without_progress, plan.thread->host.call.line);
        return STEPPED_FAILED;
    }
    if (!take_step(stepper, &plan, error))
        return STEPPED_FAILED;

    /* Once the user has acted, the rest of a schedule describes a run that is not this one. */
    const size_t length = stepper->scenario->schedule_length;
    if (request->kind > REQUEST_THREADS)
        stepper->schedule_next = length;
    else if (stepper->schedule_next < length && !plan.unscripted)
        stepper->schedule_next++;
    end_step(stepper);
    return STEPPED;
}

static void get_status(struct run *run, struct run_status *run_status)
{
    struct stepper *stepper = (struct stepper *)run;
    struct error error;
    if (!stepper->planned)
        stepper->planned = scheduler_plan(stepper, &(struct request){ .kind = REQUEST_CLOCK },
                                          &stepper->next, &error);
    if (stepper->planned)
        run_status->due = stepper->next.kind == PLAN_NOTHING ? NEVER : stepper->next.micros;
    else
        run_status->due = stepper->emitter.micros;
    const struct timer *soonest = is_still(stepper) ? NULL : stepper->ready_heap.heap;
    run_status->ready = soonest ? stepper->machine->threads.slots[soonest->slot]->actor : NOBODY;
    run_status->ready_due = soonest ? soonest->due : NEVER;
    run_status->last = stepper->last;
    run_status->scripted = stepper->scenario->schedule_length - stepper->schedule_next;
    run_status->upcoming_count =
        arrivals_upcoming(&stepper->arrivals, run_status->upcoming, UPCOMING);
    possible_moves_list(stepper, &run_status->possible);
}

static void close_run(struct run *run)
{
    struct stepper *stepper = (struct stepper *)run;
    const struct machine_config config = stepper->machine->config;
    machine_free(stepper->machine);
    detectors_free(stepper->detectors);
    pthreads_free(config.contexts);
    free(config.water);
    arrivals_stop(&stepper->arrivals);
    emitter_free(&stepper->emitter);
    free(stepper);
}

static void announce_doubts(struct stepper *stepper, const struct doubt *doubts)
{
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        struct event event = event_of(EVENT_UNCHECKED, NOBODY, NOBODY, doubts[rule].line);
        event.value = rule;
        event.text = doubts[rule].reason;
        if (*event.text && !doubts[rule].excuses)
            emitter_emit(&stepper->emitter, &event);
    }
}

struct run *stepper_open(const struct run_setup *setup, const struct program *program,
                         struct crash_record *crash_record, struct error *error)
{
    struct stepper *stepper = memory_new(1, sizeof *stepper);
    stepper->run = (struct run){ handle, get_status, close_run, -1 };
    stepper->scenario = setup->scenario;
    stepper->problem = run_problem(setup->scenario);
    stepper->emitter = emitter_start(setup->scenario, setup->sink);
    stepper->arrivals = arrivals_start(setup->scenario);
    stepper->delays = setup->scenario->delays;
    stepper->machine = machine_new(&(struct machine_config){
        .program = program,
        .problem = &stepper->problem,
        .water = memory_new(1, program->size),
        .contexts = pthreads_new(program, !setup->real_time),
        .sink = { on_event, stepper },
        .changed = on_change,
        .allocated = crash_record ? on_allocation : NULL,
    });
    stepper->crash_record = crash_record;
    if (crash_record)
        stepper->detectors = detectors_new(stepper->machine, &stepper->emitter);
    if (!machine_set_up(stepper->machine)) {
        *error = stepper->machine->failure;
        close_run(&stepper->run);
        return NULL;
    }
    if (setup->solution)
        announce_doubts(stepper, solution_doubts(setup->solution));
    end_step(stepper);
    return &stepper->run;
}
