#include "engine/stepped/detectors.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/pthreads.h"

/* In steps without progress: a base, and more for each thread alive. */
enum { STALLED = 500, STALLED_EACH = 20, EXHAUSTED = 20000, EXHAUSTED_EACH = 1000 };

static void report_race(void *context, const struct race *race)
{
    struct detectors *detectors = context;
    if (detectors->machine->config.program->defines_races)
        return;
    struct event event = event_of(EVENT_RACE, race->thread, race->other, race->line);
    event.value = race->other_line;
    event.text = parts_name(&detectors->machine->parts, race->address, race->thread);
    emitter_emit(detectors->emitter, &event);
    if (detectors->orders)
        orders_excuse(detectors->orders);
}

static void report_weak_order(void *context, int line, const char *reason)
{
    struct detectors *detectors = context;
    struct event event = event_of(EVENT_UNCHECKED, NOBODY, NOBODY, line);
    event.value = RULE_RACE;
    event.text = reason;
    emitter_emit(detectors->emitter, &event);
}

void detectors_forget(struct detectors *detectors, const void *start, size_t size)
{
    races_forget(detectors->races, start, size);
    if (detectors->orders)
        orders_forget(detectors->orders, start, size);
}

struct detectors *detectors_new(struct machine *machine, struct emitter *emitter)
{
    struct detectors *detectors = memory_new(1, sizeof *detectors);
    detectors->machine = machine;
    detectors->emitter = emitter;
    detectors->races = races_new(report_race, detectors);
    if (machine->config.program->has_atomics)
        detectors->orders = orders_new(report_weak_order, detectors);
    detectors->cycle = cycle_new();
    return detectors;
}

void detectors_free(struct detectors *detectors)
{
    if (!detectors)
        return;
    races_free(detectors->races);
    orders_free(detectors->orders);
    cycle_free(detectors->cycle);
    free(detectors);
}

void detectors_before(struct detectors *detectors, const struct thread *thread)
{
    races_step(detectors->races, thread);
    if (detectors->orders)
        orders_step(detectors->orders, thread);
    detectors->thread = thread ? thread->actor : NOBODY;
    if (!thread) {
        cycle_forget(detectors->cycle);
        return;
    }
    detectors->line = thread->host.call.line;
    detectors->steps_without_progress++;
    cycle_before(detectors->cycle, thread);
}

void detectors_after(struct detectors *detectors)
{
    if (cycle_after(detectors->cycle))
        detectors_report_spin(detectors);
    detectors->probing |= cycle_suspected(detectors->cycle) || detectors_stalled(detectors);
}

void detectors_event(struct detectors *detectors, const struct event *event)
{
    const enum event_kind kind = event->kind;
    const bool progress = kind == EVENT_ARRIVE || kind == EVENT_BOND_BEGIN ||
                          kind == EVENT_BOND_END || kind == EVENT_LEAVE;
    if (progress)
        cycle_forget(detectors->cycle);
    /* Only a real atom counts: a loop can start threads, or release absent atoms, for ever. */
    if (progress && event->atom.number && event->atom.element != NO_ELEMENT) {
        detectors->steps_without_progress = 0;
        detectors->probing = false;
    }
}

void detectors_changed(struct detectors *detectors, const struct thread *thread)
{
    const struct stack_range stack = pthreads_stack(thread);
    const char **deepest = &detectors->deepest[thread->actor.slot];
    if (stack.low && (!*deepest || stack.low < *deepest))
        *deepest = stack.low;
    races_changed(detectors->races, thread);
    if (detectors->orders)
        orders_changed(detectors->orders, thread);
    cycle_changed(detectors->cycle, thread, stack.low, stack.size);
    if (thread->state == THREAD_GONE && *deepest) {
        detectors_forget(detectors, *deepest, (size_t)(stack.low + stack.size - *deepest));
        *deepest = NULL;
    }
}

void detectors_report_spin(struct detectors *detectors)
{
    if (detectors->spin_reported)
        return;
    detectors->spin_reported = true;
    const struct event event =
        event_of(EVENT_SPIN, detectors->thread, detectors->thread, detectors->line);
    emitter_emit(detectors->emitter, &event);
}

static uint64_t alive(const struct detectors *detectors)
{
    return (uint64_t)thread_table_count(&detectors->machine->threads);
}

bool detectors_stalled(const struct detectors *detectors)
{
    return detectors->steps_without_progress >= STALLED + STALLED_EACH * alive(detectors);
}

bool detectors_exhausted(const struct detectors *detectors)
{
    return detectors->steps_without_progress >= EXHAUSTED + EXHAUSTED_EACH * alive(detectors);
}
