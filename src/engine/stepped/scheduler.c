#include "engine/stepped/scheduler.h"

#include "base/random.h"

static int64_t no_earlier_than_now(const struct stepper *stepper, int64_t micros)
{
    return micros > stepper->emitter.micros ? micros : stepper->emitter.micros;
}

static bool probing(const struct stepper *stepper)
{
    return stepper->detectors && stepper->detectors->probing;
}

/* Lower for a step that has been tried less recently, with a random draw to settle ties. */
static uint64_t rank(const struct stepper *stepper, const struct thread *thread,
                     enum freshness freshness)
{
    const uint64_t index = stepper->emitter.step * MAX_THREADS + thread->actor.slot;
    return (uint64_t)freshness << 32 |
           (uint32_t)random_draw(stepper->scenario->seed, DRAW_TIE, index);
}

static struct thread *freshest_sleeper(const struct stepper *stepper,
                                       const struct wait_queue *queue)
{
    struct thread *chosen = NULL;
    uint64_t best = UINT64_MAX;
    for (struct thread *sleeper = queue->oldest; sleeper; sleeper = sleeper->newer) {
        const uint64_t position =
            rank(stepper, sleeper, cycle_wake_freshness(stepper->detectors->cycle, sleeper));
        if (position < best) {
            best = position;
            chosen = sleeper;
        }
    }
    return chosen;
}

static struct thread *pick_sleeper(const struct stepper *stepper, const struct thread *waker)
{
    const struct wait_queue *queue = machine_choices(stepper->machine, waker);
    if (!queue)
        return NULL;
    if (probing(stepper))
        return freshest_sleeper(stepper, queue);
    if (stepper->scenario->wakeup != WAKEUP_RANDOM)
        return stepper->scenario->wakeup == WAKEUP_FIFO ? queue->oldest : queue->newest;
    return queue
        ->members[random_draw(stepper->scenario->seed, DRAW_SLEEPER, stepper->emitter.step) %
                  queue->count];
}

static struct plan plan_thread(const struct stepper *stepper, struct thread *thread,
                               enum plan_kind kind)
{
    const struct timer *timer = ready_heap_find(&stepper->ready_heap, thread->actor.slot);
    return (struct plan){
        .kind = kind,
        .micros = no_earlier_than_now(stepper, timer ? timer->due : 0),
        .thread = thread,
        .sleeper = pick_sleeper(stepper, thread),
    };
}

static struct plan plan_arrival(const struct stepper *stepper, const struct arrival *arrival)
{
    const int64_t due = arrivals_due(&stepper->arrivals, arrival, &stepper->delays);
    return (struct plan){
        .kind = PLAN_ARRIVAL,
        .micros = no_earlier_than_now(stepper, due),
        .element = arrival->element,
        .arrival = arrival,
    };
}

/* While probing: whoever has the freshest step to take. NULL if nobody can move. */
static const struct timer *freshest_ready(const struct stepper *stepper, enum freshness *freshness)
{
    const struct ready_heap *ready = &stepper->ready_heap;
    const struct timer *chosen = NULL;
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < ready->count; i++) {
        const struct thread *thread = stepper->machine->threads.slots[ready->heap[i].slot];
        if (ready->heap[i].spurious || scheduler_holds_back(stepper, thread))
            continue;
        const enum freshness fresh = cycle_step_freshness(stepper->detectors->cycle, thread);
        const uint64_t position = rank(stepper, thread, fresh);
        if (position < best) {
            best = position;
            chosen = &ready->heap[i];
            *freshness = fresh;
        }
    }
    return chosen;
}

bool scheduler_only_repeats(const struct stepper *stepper)
{
    enum freshness freshness = FRESH_NEVER_TRIED;
    return freshest_ready(stepper, &freshness) && freshness == FRESH_JUST_TRIED;
}

static const struct timer *next_timer(const struct stepper *stepper)
{
    if (stepper->livelocked || stepper->ready_heap.count == 0)
        return NULL;
    enum freshness freshness;
    const struct timer *fresh = probing(stepper) ? freshest_ready(stepper, &freshness) : NULL;
    return fresh ? fresh : stepper->ready_heap.heap;
}

static bool goes_first(const struct stepper *stepper, const struct arrival *arrival,
                       const struct timer *next)
{
    if (arrival->batch->repeat > 1 && stepper->ready_heap.count > stepper->ready_heap.spurious &&
        thread_table_count(&stepper->machine->threads) >= POPULATION_CAP)
        return false;
    const struct timer due = {
        .due = arrivals_due(&stepper->arrivals, arrival, &stepper->delays),
        .draw = random_draw(stepper->scenario->seed, DRAW_TIE, ~stepper->emitter.step),
    };
    return !timer_before(next, &due) ||
           (stepper->detectors && detectors_stalled(stepper->detectors));
}

static struct plan plan_by_clock(const struct stepper *stepper, enum request_kind kind)
{
    const struct machine *machine = stepper->machine;
    const struct timer *next = next_timer(stepper);
    const struct arrival *arrival = arrivals_next(&stepper->arrivals);
    if (arrival && kind != REQUEST_THREADS && !machine->setting_up &&
        (!next || kind == REQUEST_ARRIVAL || goes_first(stepper, arrival, next)))
        return plan_arrival(stepper, arrival);
    if (!next || (kind == REQUEST_ARRIVAL && !machine->setting_up))
        return (struct plan){ .kind = PLAN_NOTHING };
    return plan_thread(stepper, machine->threads.slots[next->slot],
                       next->spurious ? PLAN_SPURIOUS : PLAN_STEP);
}

/* NULL if it has yet to arrive, or has returned. */
static struct thread *find(struct stepper *stepper, struct actor name)
{
    const struct machine *machine = stepper->machine;
    uint16_t *hint =
        &stepper->hints[(name.number + 1619U * (uint32_t)(name.element + 1)) % NAME_HINTS];
    for (int tried = -1; tried < machine->threads.used; tried++) {
        struct thread *thread =
            machine->threads.slots[tried < 0 ? *hint : machine->threads.used - 1 - tried];
        if (thread && actor_same(thread->actor, name)) {
            *hint = thread->actor.slot;
            return thread->state == THREAD_GONE ? NULL : thread;
        }
    }
    return NULL;
}

static bool plan_named_arrival(struct stepper *stepper, struct actor atom, struct plan *plan,
                               struct error *error)
{
    const struct molecule *molecule = &stepper->problem.molecule;
    const struct actor next = { .number = stepper->machine->threads.arrived[atom.element] + 1,
                                .element = atom.element };
    const struct arrival *arrival = arrivals_next_of(&stepper->arrivals, atom.element);
    if (!arrival)
        return error_set(error, "%s is not among the arrivals", actor_name(molecule, atom).text);
    if (atom.number != next.number)
        return error_set(error, "%s cannot arrive before %s", actor_name(molecule, atom).text,
                         actor_name(molecule, next).text);
    if (stepper->machine->setting_up)
        return error_set(error, "the solution is still being set up");
    *plan = plan_arrival(stepper, arrival);
    return true;
}

static bool name_sleeper(struct stepper *stepper, struct actor name, struct plan *plan,
                         struct error *error)
{
    const struct wait_queue *queue =
        plan->thread ? machine_choices(stepper->machine, plan->thread) : NULL;
    plan->sleeper = find(stepper, name);
    if (queue && plan->sleeper && plan->sleeper->wait_object == queue->wait_object)
        return true;
    return error_set(error, "%s is not asleep on anything that this step wakes",
                     actor_name(&stepper->problem.molecule, name).text);
}

static bool plan_named_step(struct stepper *stepper, const struct move *move, struct plan *plan,
                            struct error *error)
{
    const struct machine *machine = stepper->machine;
    const struct actor actor = move->thread;
    const struct actor_name name = actor_name(&stepper->problem.molecule, actor);
    const bool atom = actor.element != NO_ELEMENT;
    if (actor.number > (atom ? machine->threads.arrived[actor.element] : machine->threads.started))
        return atom && move->kind == MOVE_STEP
                   ? plan_named_arrival(stepper, actor, plan, error)
                   : error_set(error, "%s has not %s", name.text, atom ? "arrived" : "started");

    struct thread *thread = find(stepper, actor);
    if (!thread)
        return error_set(error, "%s has already returned", name.text);
    if (move->kind == MOVE_SPURIOUS && !machine_awaits_signal(thread) && !machine_can_fail(thread))
        return error_set(error,
                         "%s is not waiting on a condition variable, nor about to make a weak "
                         "compare-and-swap that would succeed",
                         name.text);
    if (move->kind == MOVE_STEP && thread->state == THREAD_ASLEEP && !machine_can_time_out(thread))
        return error_set(error, "%s is asleep until another thread wakes it", name.text);
    if (scheduler_holds_back(stepper, thread))
        return error_set(error, "%s may not begin to bond during shutdown", name.text);
    *plan = plan_thread(stepper, thread, move->kind == MOVE_STEP ? PLAN_STEP : PLAN_SPURIOUS);
    return true;
}

static bool plan_move(struct stepper *stepper, const struct move *move, struct plan *plan,
                      struct error *error)
{
    if (stepper->shutdown.stage == SHUTDOWN_FINISHED ||
        (move->kind == MOVE_CLOSE && stepper->shutdown.stage == SHUTDOWN_UNDER_WAY))
        return error_set(error, "the run has been shut down");
    if (move->kind == MOVE_REST)
        return error_set(error, "some thread can still move");
    if (move->kind == MOVE_CLOSE)
        *plan = (struct plan){ .kind = PLAN_CLOSE, .micros = stepper->emitter.micros };
    else if (!plan_named_step(stepper, move, plan, error))
        return false;
    if (move->sleeper.number && !name_sleeper(stepper, move->sleeper, plan, error))
        return false;
    plan->timed = move->micros != MOVE_UNTIMED;
    if (plan->timed)
        plan->micros = no_earlier_than_now(stepper, move->micros);
    return true;
}

static bool plan_by_schedule(struct stepper *stepper, enum request_kind kind, struct plan *plan,
                             struct error *error)
{
    const struct scenario *scenario = stepper->scenario;
    const struct move *move = &scenario->schedule[stepper->schedule_next];
    /* A rest in the schedule waits until polling threads have looped often enough to count as
     * livelocked. */
    if (move->kind == MOVE_REST && stepper->detectors && next_timer(stepper)) {
        *plan = plan_by_clock(stepper, REQUEST_THREADS);
        plan->unscripted = true;
        return true;
    }
    if (!plan_move(stepper, move, plan, error))
        return error_prefix(
            error, "%s: step %zu of the schedule, %s, is impossible: ", scenario->origin,
            stepper->schedule_next + 1, move_format(&scenario->molecule, move).text);
    if (kind == REQUEST_THREADS && plan->kind == PLAN_ARRIVAL)
        plan->kind = PLAN_NOTHING;
    return true;
}

bool scheduler_plan(struct stepper *stepper, const struct request *request, struct plan *plan,
                    struct error *error)
{
    *plan = (struct plan){ .kind = PLAN_NOTHING, .micros = stepper->emitter.micros };
    switch (request->kind) {
    case REQUEST_THREAD:
        return plan_move(stepper,
                         &(struct move){ .thread = request->thread, .micros = MOVE_UNTIMED }, plan,
                         error);
    case REQUEST_MOVE:
        return plan_move(stepper, &request->move, plan, error);
    case REQUEST_ADD:
        if (stepper->shutdown.stage != SHUTDOWN_NOT_BEGUN)
            return error_set(error, "the run has been shut down; restart it, or step back");
        if (stepper->machine->setting_up)
            return error_set(error, "the solution is still being set up");
        plan->kind = PLAN_ARRIVAL;
        plan->element = request->element;
        plan->micros = no_earlier_than_now(stepper, request->micros);
        return true;
    case REQUEST_CLOSE:
        plan->kind = stepper->shutdown.stage == SHUTDOWN_NOT_BEGUN ? PLAN_CLOSE : PLAN_NOTHING;
        return true;
    default:
        if (stepper->schedule_next < stepper->scenario->schedule_length)
            return plan_by_schedule(stepper, request->kind, plan, error);
        *plan = plan_by_clock(stepper, request->kind);
        return true;
    }
}
