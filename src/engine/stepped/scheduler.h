/* Choosing a stepped run's next step. stepper.c takes it. */
#ifndef ENGINE_STEPPED_SCHEDULER_H
#define ENGINE_STEPPED_SCHEDULER_H

#include "engine/child/crash_record.h"
#include "engine/machine/machine.h"
#include "engine/run/arrivals.h"
#include "engine/run/emitter.h"
#include "engine/run/run.h"
#include "engine/stepped/detectors.h"
#include "engine/stepped/ready_heap.h"

enum phase { PHASE_RUNNING, PHASE_AT_REST, PHASE_CLOSING, PHASE_ENDED };

enum { NAME_HINTS = 1 << 14 };

struct stepper {
    struct run run;
    const struct scenario *scenario;
    struct problem problem;
    struct machine *machine;
    struct watch *watch; /* NULL for a built-in strategy, as is the crash record */
    struct crash_record *crash_record;
    struct emitter emitter; /* holds the step and the clock */
    struct arrivals arrivals;
    struct ready_heap ready_heap;
    struct delays delays;
    enum phase phase;
    bool retimed;  /* the delays were changed, so a saved step must state its time */
    bool judged;   /* it came to rest before it was closed */
    bool circling; /* the threads that can move only go round a loop, which counts as rest */
    size_t script; /* the next entry of the schedule */
    uint64_t timers, releases;
    struct move last;
    uint16_t hints[NAME_HINTS]; /* where a thread of a given name probably sits */
};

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

/* False, with the reason, if the order or the schedule asks for something impossible. */
bool plan_order(struct stepper *stepper, const struct request *request, struct plan *plan,
                struct error *error);

/* During shutdown, a thread that would begin a new group is not let go on. */
bool plan_holds_back(const struct stepper *stepper, const struct thread *thread);

/* Whether threads can move, and none of them has anything new to try. */
bool plan_only_repeats(const struct stepper *stepper);

#endif
