#include "engine/stepped/stepper.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/machine/pthreads.h"
#include "engine/stepped/scheduler.h"

/* In step delays: when a timed wait runs out, and the latest that a spurious wake-up comes. */
enum { TIMEOUT_STEPS = 8, SPURIOUS_STEPS = 6, SPURIOUS_ONE_IN = 3 };

static void on_event(void *context, const struct event *event)
{
    struct stepper *stepper = context;
    stepper->releases += event->kind == EVENT_BOND_BEGIN;
    if (stepper->watch)
        watch_event(stepper->watch, event);
    emitter_emit(&stepper->emitter, event);
}

static void appoint(struct stepper *stepper, const struct thread *thread)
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

    const uint64_t whim = random_draw(seed, DRAW_SPURIOUS, index);
    if (thread->state == THREAD_READY) {
        next.due += thread->host.call.op == OP_BOND_END ? delays->bond : delays->step;
    } else if (machine_can_time_out(thread)) {
        next.due += TIMEOUT_STEPS * delays->step;
    } else if (stepper->scenario->spurious && machine_awaits_signal(thread) &&
               whim % SPURIOUS_ONE_IN == 0) {
        next.due += (int64_t)(1 + whim / SPURIOUS_ONE_IN % SPURIOUS_STEPS) * delays->step;
        next.spurious = true;
    } else {
        return;
    }
    ready_heap_add(&stepper->ready_heap, next);
}

static void on_change(void *context, struct thread *thread)
{
    struct stepper *stepper = context;
    if (stepper->watch)
        watch_changed(stepper->watch, thread);
    appoint(stepper, thread);
}

static void on_allocation(void *context, const void *block, size_t size)
{
    const struct stepper *stepper = context;
    races_forget(stepper->watch->races, block, size);
}

static bool is_still(const struct stepper *stepper)
{
    return stepper->circling || stepper->ready_heap.count == stepper->ready_heap.spurious;
}

static bool is_exhausted(const struct stepper *stepper)
{
    return stepper->watch && watch_exhausted(stepper->watch) && !is_still(stepper);
}

static bool any_held_back(const struct stepper *stepper)
{
    const struct machine *machine = stepper->machine;
    for (int slot = 0; slot < machine->slots_used; slot++)
        if (machine->slots[slot] && plan_holds_back(stepper, machine->slots[slot]))
            return true;
    return false;
}

/* Threads that stopped by themselves are judged as they stand, since cancelling them would hide a
 * hang. One that was held back may be what the others wait for, so then the cancels come first. */
static void finish_shutdown(struct stepper *stepper)
{
    struct ready_heap *ready_heap = &stepper->ready_heap;
    while (ready_heap->count &&
           (ready_heap->heap->spurious ||
            plan_holds_back(stepper, stepper->machine->slots[ready_heap->heap->slot])))
        ready_heap_cancel(ready_heap, ready_heap->heap->slot);
    const bool exhausted = is_exhausted(stepper);
    if (ready_heap->count && !stepper->circling && !exhausted)
        return;
    const bool owes_rest = !stepper->judged && !exhausted, held_back = any_held_back(stepper);
    if (owes_rest && !held_back)
        emitter_announce(&stepper->emitter, EVENT_REST);
    machine_cancel_all(stepper->machine);
    if (owes_rest && held_back)
        emitter_announce(&stepper->emitter, EVENT_REST);
    stepper->phase = PHASE_ENDED;
}

static bool rests_by_schedule(struct stepper *stepper)
{
    const struct scenario *scenario = stepper->scenario;
    const bool rests = stepper->script < scenario->schedule_length &&
                       scenario->schedule[stepper->script].kind == MOVE_REST;
    stepper->script += rests;
    return rests;
}

static void end_step(struct stepper *stepper)
{
    const bool still = is_still(stepper);
    const struct thread *setting_up = stepper->machine->setting_up;
    if (stepper->phase == PHASE_CLOSING) {
        finish_shutdown(stepper);
    } else if (still && setting_up && stepper->crash_record) {
        /* No atom can arrive, so no other rule would notice. */
        fault_raise(setting_up->host.call.line, "never finishes setting up: it is stuck at line %d",
                    setting_up->host.call.line);
    } else if (still &&
               (rests_by_schedule(stepper) || !arrivals_next(&stepper->arrivals) || setting_up)) {
        stepper->phase = PHASE_AT_REST;
        emitter_announce(&stepper->emitter, EVENT_REST);
    } else {
        stepper->phase = PHASE_RUNNING;
    }
    emitter_end_step(&stepper->emitter);
    if (stepper->phase == PHASE_ENDED)
        emitter_announce(&stepper->emitter, EVENT_END);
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
    /* With the arrivals cut off, a run in which nobody can move is at rest, and may have hung. */
    stepper->judged = is_still(stepper);
    if (stepper->judged && stepper->phase != PHASE_AT_REST)
        emitter_announce(&stepper->emitter, EVENT_REST);
    stepper->phase = PHASE_CLOSING;
    arrivals_stop(&stepper->arrivals);
    emitter_announce(&stepper->emitter, EVENT_CLOSE);
    /* With no thread to spare for the solution's own close, the machine cancels the waiters. */
    if (machine->config.program->close && machine_population(machine) > 0)
        machine_start_closer(machine);
}

static struct move describe(const struct stepper *stepper, const struct plan *plan)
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
        move.thread = (struct actor){ .number = stepper->machine->arrived[plan->element] + 1,
                                      .element = (int8_t)plan->element };
    return move;
}

static void before_watched_step(struct stepper *stepper, const struct plan *plan, struct move move)
{
    struct crash_record *crash_record = stepper->crash_record;
    crash_record->move = move;
    crash_record->micros = plan->micros;
    crash_record->thread = move.thread;
    crash_record->line = plan->thread ? plan->thread->host.call.line : 0;
    watch_before(stepper->watch, plan->kind == PLAN_STEP ? plan->thread : NULL);
}

static void after_watched_step(struct stepper *stepper)
{
    watch_after(stepper->watch);
    stepper->circling = cycle_closed(stepper->watch->cycle) && plan_only_repeats(stepper);
    if (stepper->circling)
        watch_tell_spin(stepper->watch);
}

static bool take(struct stepper *stepper, const struct plan *plan, struct error *error)
{
    const struct emitter before = stepper->emitter;
    const struct move move = describe(stepper, plan);
    stepper->emitter.step++;
    stepper->emitter.micros = plan->micros;
    const bool instrumented = stepper->watch && plan->kind != PLAN_CLOSE;
    if (instrumented)
        before_watched_step(stepper, plan, move);

    bool taken = true;
    if (plan->kind == PLAN_ARRIVAL)
        taken = arrive(stepper, plan);
    else if (plan->kind == PLAN_STEP)
        taken = machine_step(stepper->machine, plan->thread, plan->sleeper);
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
        after_watched_step(stepper);
    stepper->last = move;
    return true;
}

static void retime(struct stepper *stepper, struct delays delays)
{
    stepper->delays = delays;
    stepper->retimed = true;
    for (int slot = 0; slot < stepper->machine->slots_used; slot++) {
        const struct timer *next = ready_heap_find(&stepper->ready_heap, (uint16_t)slot);
        if (next && !next->spurious)
            appoint(stepper, stepper->machine->slots[slot]);
    }
}

static enum step_result handle(struct run *run, const struct request *request, struct error *error)
{
    struct stepper *stepper = (struct stepper *)run;
    if (request->kind == REQUEST_DELAYS) {
        retime(stepper, request->delays);
        return STEPPED_NOTHING;
    }
    struct plan plan;
    if (!plan_order(stepper, request, &plan, error))
        return STEPPED_FAILED;
    if (plan.kind == PLAN_NOTHING)
        return STEPPED_NOTHING;
    if (plan.kind == PLAN_STEP && is_exhausted(stepper)) {
        error_limit(error,
                    "no atom has arrived, bonded or left in %" PRIu64 " steps, and the threads "
                    "never repeat themselves: does a loop near line %d count for ever?",
                    stepper->watch->fruitless, plan.thread->host.call.line);
        return STEPPED_FAILED;
    }
    if (!take(stepper, &plan, error))
        return STEPPED_FAILED;

    /* Once the user has acted, the rest of a schedule describes a run that is not this one. */
    const size_t length = stepper->scenario->schedule_length;
    if (request->kind > REQUEST_THREADS)
        stepper->script = length;
    else if (stepper->script < length && !plan.unscripted)
        stepper->script++;
    end_step(stepper);
    return STEPPED;
}

static void get_status(struct run *run, struct run_status *run_status)
{
    struct stepper *stepper = (struct stepper *)run;
    struct plan plan;
    struct error error;
    if (plan_order(stepper, &(struct request){ .kind = REQUEST_CLOCK }, &plan, &error))
        run_status->due = plan.kind == PLAN_NOTHING ? NEVER : plan.micros;
    else
        run_status->due = stepper->emitter.micros;
    run_status->last = stepper->last;
    run_status->scripted = stepper->scenario->schedule_length - stepper->script;
    run_status->upcoming_count =
        arrivals_upcoming(&stepper->arrivals, run_status->upcoming, UPCOMING);
}

static void close_run(struct run *run)
{
    struct stepper *stepper = (struct stepper *)run;
    const struct machine_config config = stepper->machine->config;
    machine_free(stepper->machine);
    watch_free(stepper->watch);
    pthreads_free(config.contexts);
    free(config.water);
    arrivals_stop(&stepper->arrivals);
    emitter_free(&stepper->emitter);
    free(stepper);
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
        .contexts = pthreads_new(!setup->real_time),
        .sink = { on_event, stepper },
        .changed = on_change,
        .allocated = crash_record ? on_allocation : NULL,
    });
    pthreads_fit(stepper->machine->config.contexts, program);
    stepper->crash_record = crash_record;
    if (crash_record)
        stepper->watch = watch_new(stepper->machine, &stepper->emitter);
    if (!machine_set_up(stepper->machine)) {
        *error = stepper->machine->failure;
        close_run(&stepper->run);
        return NULL;
    }
    end_step(stepper);
    return &stepper->run;
}
