/* Choosing a stepped run's next step. stepper.c takes it. */
#ifndef ENGINE_STEPPED_SCHEDULER_H
#define ENGINE_STEPPED_SCHEDULER_H

#include "engine/child/crash_record.h"
#include "engine/machine/machine.h"
#include "engine/run/arrivals.h"
#include "engine/run/emitter.h"
#include "engine/run/run.h"
#include "engine/run/shutdown.h"
#include "engine/stepped/detectors.h"
#include "engine/stepped/ready_heap.h"

enum { NAME_HINTS = 1 << 14 };

enum plan_kind { PLAN_NOTHING, PLAN_ARRIVAL, PLAN_STEP, PLAN_SPURIOUS, PLAN_CLOSE };

struct plan {
    enum plan_kind kind;
    int64_t micros;
    bool timed;      /* by the schedule */
    bool unscripted; /* on the way to a rest that the schedule calls for */
    int element;     /* of an arrival */
    const struct arrival *arrival;
    struct thread *thread, *sleeper;
};

struct stepper {
    struct run run;
    const struct scenario *scenario;
    struct problem problem;
    struct machine *machine;
    struct detectors *detectors; /* NULL for a built-in strategy, as is crash_record */
    struct crash_record *crash_record;
    struct emitter emitter; /* holds the step and the clock */
    struct arrivals arrivals;
    struct ready_heap ready_heap;
    struct delays delays;
    struct shutdown shutdown;
    struct plan next; /* of REQUEST_CLOCK, if `planned`; any request makes it stale */
    bool planned;
    bool at_rest;         /* EVENT_REST was emitted, and no step has followed */
    bool retimed;         /* the delays were changed, so a saved step must state its time */
    bool livelocked;      /* the threads that can move only go round a loop, which counts as rest */
    size_t schedule_next; /* the next entry of the schedule */
    uint64_t timers;      /* set so far; indexes the random draws */
    struct move last;
    uint16_t hints[NAME_HINTS]; /* by a hash of a name: the slot where it was last found */
};

/* False, with the reason, if the request or the schedule asks for something impossible. */
bool scheduler_plan(struct stepper *stepper, const struct request *request, struct plan *plan,
                    struct error *error);

static inline bool scheduler_holds_back(const struct stepper *stepper, const struct thread *thread)
{
    return shutdown_holds_back(&stepper->shutdown, stepper->machine->config.program, &thread->host);
}

/* Whether threads can move, and none of them has anything new to try. */
bool scheduler_only_repeats(const struct stepper *stepper);

#endif
