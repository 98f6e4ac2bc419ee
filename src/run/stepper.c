#include "run/stepper.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "machine/pthreads.h"
#include "run/plan.h"

/* In step delays: when a timed wait runs out, and the latest that a spurious wake-up comes. */
enum { TIMEOUT_STEPS = 8, SPURIOUS_STEPS = 6, SPURIOUS_ONE_IN = 3 };

static void on_event(void *context, const struct event *event)
{
    struct stepper *stepper = context;
    stepper->releases += event->kind == EVENT_BOND_BEGIN;
    if (stepper->watch)
        watch_event(stepper->watch, event);
    reporter_emit(&stepper->reporter, event);
}

static void appoint(struct stepper *stepper, const struct thread *thread)
{
    const uint64_t seed = stepper->scenario->seed, index = stepper->appointments++;
    const struct delays *delays = &stepper->delays;
    struct appointment next = {
        .due = stepper->reporter.micros +
               (int64_t)(random_draw(seed, DRAW_JITTER, index) % (uint64_t)(delays->jitter + 1)),
        .draw = random_draw(seed, DRAW_TIE, index),
        .seat = thread->actor.seat,
    };
    agenda_cancel(&stepper->agenda, next.seat);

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
    agenda_add(&stepper->agenda, next);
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
    return stepper->circling || stepper->agenda.count == stepper->agenda.spurious;
}

static bool is_exhausted(const struct stepper *stepper)
{
    return stepper->watch && watch_exhausted(stepper->watch) && !is_still(stepper);
}

static bool any_held_back(const struct stepper *stepper)
{
    const struct machine *machine = stepper->machine;
    for (int seat = 0; seat < machine->seats_used; seat++)
        if (machine->seats[seat] && plan_holds_back(stepper, machine->seats[seat]))
            return true;
    return false;
}

/* Threads that stopped by themselves are judged as they stand, since cancelling them would hide a
 * hang. One that was held back may be what the others wait for, so then the cancels come first. */
static void finish_shutdown(struct stepper *stepper)
{
    struct agenda *agenda = &stepper->agenda;
    while (agenda->count && (agenda->heap->spurious ||
                             plan_holds_back(stepper, stepper->machine->seats[agenda->heap->seat])))
        agenda_cancel(agenda, agenda->heap->seat);
    const bool exhausted = is_exhausted(stepper);
    if (agenda->count && !stepper->circling && !exhausted)
        return;
    const bool owes_rest = !stepper->judged && !exhausted, held_back = any_held_back(stepper);
    if (owes_rest && !held_back)
        reporter_announce(&stepper->reporter, EVENT_REST);
    machine_cancel_all(stepper->machine);
    if (owes_rest && held_back)
        reporter_announce(&stepper->reporter, EVENT_REST);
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
    } else if (still && setting_up && stepper->vigil) {
        /* No atom can arrive, so no other rule would notice. */
        fault_raise(setting_up->host.call.line, "never finishes setting up: it is stuck at line %d",
                    setting_up->host.call.line);
    } else if (still &&
               (rests_by_schedule(stepper) || !arrivals_next(&stepper->arrivals) || setting_up)) {
        stepper->phase = PHASE_AT_REST;
        reporter_announce(&stepper->reporter, EVENT_REST);
    } else {
        stepper->phase = PHASE_RUNNING;
    }
    reporter_end_step(&stepper->reporter);
    if (stepper->phase == PHASE_ENDED)
        reporter_announce(&stepper->reporter, EVENT_END);
}

static bool arrive(struct stepper *stepper, const struct plan *plan)
{
    if (!machine_arrive(stepper->machine, plan->element))
        return false;
    if (plan->arrival)
        reporter_arrived(&stepper->reporter, plan->arrival);
    arrivals_take(&stepper->arrivals, plan->arrival, plan->micros);
    return true;
}

static void begin_shutdown(struct stepper *stepper)
{
    struct machine *machine = stepper->machine;
    /* With the arrivals cut off, a run in which nobody can move is at rest, and may have hung. */
    stepper->judged = is_still(stepper);
    if (stepper->judged && stepper->phase != PHASE_AT_REST)
        reporter_announce(&stepper->reporter, EVENT_REST);
    stepper->phase = PHASE_CLOSING;
    arrivals_stop(&stepper->arrivals);
    reporter_announce(&stepper->reporter, EVENT_CLOSE);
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
    struct vigil *vigil = stepper->vigil;
    vigil->move = move;
    vigil->micros = plan->micros;
    vigil->thread = move.thread;
    vigil->line = plan->thread ? plan->thread->host.call.line : 0;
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
    const struct reporter before = stepper->reporter;
    const struct move move = describe(stepper, plan);
    stepper->reporter.step++;
    stepper->reporter.micros = plan->micros;
    const bool watched = stepper->watch && plan->kind != PLAN_CLOSE;
    if (watched)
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
        stepper->reporter = before;
        *error = stepper->machine->failure;
        return false;
    }
    if (watched)
        after_watched_step(stepper);
    stepper->last = move;
    return true;
}

static void retime(struct stepper *stepper, struct delays delays)
{
    stepper->delays = delays;
    stepper->retimed = true;
    for (int seat = 0; seat < stepper->machine->seats_used; seat++) {
        const struct appointment *next = agenda_find(&stepper->agenda, (uint16_t)seat);
        if (next && !next->spurious)
            appoint(stepper, stepper->machine->seats[seat]);
    }
}

static enum stepped obey(struct run *run, const struct order *order, struct error *error)
{
    struct stepper *stepper = (struct stepper *)run;
    if (order->kind == ORDER_DELAYS) {
        retime(stepper, order->delays);
        return STEPPED_NOTHING;
    }
    struct plan plan;
    if (!plan_order(stepper, order, &plan, error))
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
    if (order->kind > ORDER_THREADS)
        stepper->script = length;
    else if (stepper->script < length && !plan.unscripted)
        stepper->script++;
    end_step(stepper);
    return STEPPED;
}

static void look(struct run *run, struct outlook *outlook)
{
    struct stepper *stepper = (struct stepper *)run;
    struct plan plan;
    struct error error;
    if (plan_order(stepper, &(struct order){ .kind = ORDER_CLOCK }, &plan, &error))
        outlook->due = plan.kind == PLAN_NOTHING ? NEVER : plan.micros;
    else
        outlook->due = stepper->reporter.micros;
    outlook->last = stepper->last;
    outlook->scripted = stepper->scenario->schedule_length - stepper->script;
    outlook->upcoming_count = arrivals_upcoming(&stepper->arrivals, outlook->upcoming, UPCOMING);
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
    reporter_free(&stepper->reporter);
    free(stepper);
}

struct run *stepper_open(const struct run_setup *setup, const struct program *program,
                         struct vigil *vigil, struct error *error)
{
    struct stepper *stepper = memory_new(1, sizeof *stepper);
    stepper->run = (struct run){ obey, look, close_run, -1 };
    stepper->scenario = setup->scenario;
    stepper->recipe = run_recipe(setup->scenario);
    stepper->reporter = reporter_start(setup->scenario, setup->sink);
    stepper->arrivals = arrivals_start(setup->scenario);
    stepper->delays = setup->scenario->delays;
    stepper->machine = machine_new(&(struct machine_config){
        .program = program,
        .recipe = &stepper->recipe,
        .water = memory_new(1, program->size),
        .contexts = pthreads_new(!setup->real_time),
        .sink = { on_event, stepper },
        .changed = on_change,
        .allocated = vigil ? on_allocation : NULL,
    });
    pthreads_fit(stepper->machine->config.contexts, program);
    stepper->vigil = vigil;
    if (vigil)
        stepper->watch = watch_new(stepper->machine, &stepper->reporter);
    if (!machine_set_up(stepper->machine)) {
        *error = stepper->machine->failure;
        close_run(&stepper->run);
        return NULL;
    }
    end_step(stepper);
    return &stepper->run;
}
