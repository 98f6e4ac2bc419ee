#include "engine/stepped/scheduler.h"

#include "base/random.h"

static int64_t no_earlier_than_now(const struct stepper *stepper, int64_t micros)
{
    return micros > stepper->emitter.micros ? micros : stepper->emitter.micros;
}

bool plan_holds_back(const struct stepper *stepper, const struct thread *thread)
{
    return stepper->phase == PHASE_CLOSING && !stepper->machine->config.program->close &&
           thread->host.call.op == OP_BOND_BEGIN &&
           stepper->releases % (uint64_t)stepper->problem.molecule.size == 0;
}

static bool probing(const struct stepper *stepper)
{
    return stepper->watch && stepper->watch->probing;
}

/* The lower the fresher, with a draw to settle ties. */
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
        const uint64_t place =
            rank(stepper, sleeper, cycle_wake_freshness(stepper->watch->cycle, sleeper));
        if (place < best) {
            best = place;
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
static const struct timer *freshest_mover(const struct stepper *stepper, enum freshness *freshness)
{
    const struct ready_heap *ready_heap = &stepper->ready_heap;
    const struct timer *chosen = NULL;
    uint64_t best = UINT64_MAX;
    for (int i = 0; i < ready_heap->count; i++) {
        const struct thread *thread = stepper->machine->slots[ready_heap->heap[i].slot];
        if (ready_heap->heap[i].spurious || plan_holds_back(stepper, thread))
            continue;
        const enum freshness fresh = cycle_step_freshness(stepper->watch->cycle, thread);
        const uint64_t place = rank(stepper, thread, fresh);
        if (place < best) {
            best = place;
            chosen = &ready_heap->heap[i];
            *freshness = fresh;
        }
    }
    return chosen;
}

bool plan_only_repeats(const struct stepper *stepper)
{
    enum freshness freshness = FRESH_NEVER_TRIED;
    return freshest_mover(stepper, &freshness) && freshness == FRESH_JUST_TRIED;
}

static const struct timer *next_timer(const struct stepper *stepper)
{
    if (stepper->circling || stepper->ready_heap.count == 0)
        return NULL;
    enum freshness freshness;
    const struct timer *fresh = probing(stepper) ? freshest_mover(stepper, &freshness) : NULL;
    return fresh ? fresh : stepper->ready_heap.heap;
}

static bool goes_first(const struct stepper *stepper, const struct arrival *arrival,
                       const struct timer *next)
{
    if (arrival->batch->repeat > 1 && stepper->ready_heap.count > stepper->ready_heap.spurious &&
        machine_population(stepper->machine) >= POPULATION_CAP)
        return false;
    const struct timer due = {
        .due = arrivals_due(&stepper->arrivals, arrival, &stepper->delays),
        .draw = random_draw(stepper->scenario->seed, DRAW_TIE, ~stepper->emitter.step),
    };
    return !timer_before(next, &due) || (stepper->watch && watch_restless(stepper->watch));
}

static struct plan plan_by_clock(const struct stepper *stepper, enum request_kind pace)
{
    const struct machine *machine = stepper->machine;
    const struct timer *next = next_timer(stepper);
    const struct arrival *arrival = arrivals_next(&stepper->arrivals);
    if (arrival && pace != REQUEST_THREADS && !machine->setting_up &&
        (!next || pace == REQUEST_ARRIVAL || goes_first(stepper, arrival, next)))
        return plan_arrival(stepper, arrival);
    if (!next || (pace == REQUEST_ARRIVAL && !machine->setting_up))
        return (struct plan){ .kind = PLAN_NOTHING };
    return plan_thread(stepper, machine->slots[next->slot],
                       next->spurious ? PLAN_SPURIOUS : PLAN_STEP);
}

/* NULL if it has yet to arrive, or has returned. */
static struct thread *find(struct stepper *stepper, struct actor name)
{
    const struct machine *machine = stepper->machine;
    uint16_t *hint =
        &stepper->hints[(name.number + 1619U * (uint32_t)(name.element + 1)) % NAME_HINTS];
    for (int tried = -1; tried < machine->slots_used; tried++) {
        struct thread *thread = machine->slots[tried < 0 ? *hint : machine->slots_used - 1 - tried];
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
    const struct actor next = { .number = stepper->machine->arrived[atom.element] + 1,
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
    if (actor.number > (atom ? machine->arrived[actor.element] : machine->started))
        return atom && move->kind == MOVE_STEP
                   ? plan_named_arrival(stepper, actor, plan, error)
                   : error_set(error, "%s has not %s", name.text, atom ? "arrived" : "started");

    struct thread *thread = find(stepper, actor);
    if (!thread)
        return error_set(error, "%s has already returned", name.text);
    if (move->kind == MOVE_SPURIOUS && !machine_awaits_signal(thread))
        return error_set(error, "%s is not waiting on a condition variable", name.text);
    if (move->kind == MOVE_STEP && thread->state == THREAD_ASLEEP && !machine_can_time_out(thread))
        return error_set(error, "%s is asleep until another thread wakes it", name.text);
    if (plan_holds_back(stepper, thread))
        return error_set(error, "%s may not begin to bond during shutdown", name.text);
    *plan = plan_thread(stepper, thread, move->kind == MOVE_STEP ? PLAN_STEP : PLAN_SPURIOUS);
    return true;
}

static bool plan_move(struct stepper *stepper, const struct move *move, struct plan *plan,
                      struct error *error)
{
    if (stepper->phase == PHASE_ENDED ||
        (move->kind == MOVE_CLOSE && stepper->phase == PHASE_CLOSING))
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

static bool plan_by_schedule(struct stepper *stepper, enum request_kind pace, struct plan *plan,
                             struct error *error)
{
    const struct scenario *scenario = stepper->scenario;
    const struct move *move = &scenario->schedule[stepper->script];
    /* Pollers come to rest only when they have been round often enough to show it. */
    if (move->kind == MOVE_REST && stepper->watch && next_timer(stepper)) {
        *plan = plan_by_clock(stepper, REQUEST_THREADS);
        plan->unscripted = true;
        return true;
    }
    if (!plan_move(stepper, move, plan, error))
        return error_prefix(error,
                            "%s: step %zu of the schedule, %s, is impossible: ", scenario->origin,
                            stepper->script + 1, move_format(&scenario->molecule, move).text);
    if (pace == REQUEST_THREADS && plan->kind == PLAN_ARRIVAL)
        plan->kind = PLAN_NOTHING;
    return true;
}

bool plan_order(struct stepper *stepper, const struct request *request, struct plan *plan,
                struct error *error)
{
    *plan = (struct plan){ .kind = PLAN_NOTHING, .micros = stepper->emitter.micros };
    switch (request->kind) {
    case REQUEST_THREAD:
        return plan_move(stepper,
                         &(struct move){ .thread = request->thread, .micros = MOVE_UNTIMED }, plan,
                         error);
    case REQUEST_ADD:
        if (stepper->phase >= PHASE_CLOSING)
            return error_set(error, "the run has been shut down; restart it, or step back");
        if (stepper->machine->setting_up)
            return error_set(error, "the solution is still being set up");
        plan->kind = PLAN_ARRIVAL;
        plan->element = request->element;
        plan->micros = no_earlier_than_now(stepper, request->micros);
        return true;
    case REQUEST_CLOSE:
        plan->kind = stepper->phase < PHASE_CLOSING ? PLAN_CLOSE : PLAN_NOTHING;
        return true;
    default:
        if (stepper->script < stepper->scenario->schedule_length)
            return plan_by_schedule(stepper, request->kind, plan, error);
        *plan = plan_by_clock(stepper, request->kind);
        return true;
    }
}
