#include "engine/stepped/detectors.h"

#include <stdlib.h>

#include "base/memory.h"
#include "engine/machine/pthreads.h"

/* In fruitless steps: a number, and more for each thread alive. */
enum { RESTLESS = 500, RESTLESS_EACH = 20, EXHAUSTED = 20000, EXHAUSTED_EACH = 1000 };

static void tell_race(void *context, const struct race *race)
{
    struct watch *watch = context;
    emitter_emit(watch->emitter,
                 &(struct event){ .kind = EVENT_RACE,
                                  .part = NO_PART,
                                  .line = race->line,
                                  .value = race->other_line,
                                  .thread = race->thread,
                                  .atom = race->other,
                                  .text = parts_name(&watch->machine->parts, race->address) });
}

struct watch *watch_new(struct machine *machine, struct emitter *emitter)
{
    struct watch *watch = memory_new(1, sizeof *watch);
    watch->machine = machine;
    watch->emitter = emitter;
    watch->races = races_new(tell_race, watch);
    watch->cycle = cycle_new();
    return watch;
}

void watch_free(struct watch *watch)
{
    if (!watch)
        return;
    races_free(watch->races);
    cycle_free(watch->cycle);
    free(watch);
}

void watch_before(struct watch *watch, const struct thread *mover)
{
    races_step(watch->races, mover);
    watch->mover = mover ? mover->actor : NOBODY;
    if (!mover) {
        cycle_forget(watch->cycle);
        return;
    }
    watch->line = mover->host.call.line;
    watch->fruitless++;
    cycle_before(watch->cycle, mover);
}

void watch_after(struct watch *watch)
{
    if (cycle_after(watch->cycle))
        watch_tell_spin(watch);
    watch->probing |= cycle_suspected(watch->cycle) || watch_restless(watch);
}

void watch_event(struct watch *watch, const struct event *event)
{
    const enum event_kind kind = event->kind;
    const bool news = kind == EVENT_ARRIVE || kind == EVENT_BOND_BEGIN || kind == EVENT_BOND_END ||
                      kind == EVENT_LEAVE;
    if (news)
        cycle_forget(watch->cycle);
    /* Threads, and releases of atoms that never came, can be made without end. */
    if (news && event->atom.number && event->atom.element != NO_ELEMENT) {
        watch->fruitless = 0;
        watch->probing = false;
    }
}

void watch_changed(struct watch *watch, const struct thread *thread)
{
    const struct stack stack = pthreads_stack(thread);
    const char **deepest = &watch->deepest[thread->actor.slot];
    if (stack.low && (!*deepest || stack.low < *deepest))
        *deepest = stack.low;
    races_changed(watch->races, thread);
    cycle_changed(watch->cycle, thread, stack.low, stack.size);
    if (thread->state == THREAD_GONE && *deepest) {
        races_forget(watch->races, *deepest, (size_t)(stack.low + stack.size - *deepest));
        *deepest = NULL;
    }
}

void watch_tell_spin(struct watch *watch)
{
    if (watch->spin_told)
        return;
    watch->spin_told = true;
    emitter_emit(watch->emitter, &(struct event){ .kind = EVENT_SPIN,
                                                  .part = NO_PART,
                                                  .line = watch->line,
                                                  .thread = watch->mover,
                                                  .atom = watch->mover });
}

static uint64_t alive(const struct watch *watch)
{
    return (uint64_t)machine_population(watch->machine);
}

bool watch_restless(const struct watch *watch)
{
    return watch->fruitless >= RESTLESS + RESTLESS_EACH * alive(watch);
}

bool watch_exhausted(const struct watch *watch)
{
    return watch->fruitless >= EXHAUSTED + EXHAUSTED_EACH * alive(watch);
}
