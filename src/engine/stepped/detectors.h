/* What a stepped run of a user's file is checked for: races, polling, and lack of progress. */
#ifndef ENGINE_STEPPED_DETECTORS_H
#define ENGINE_STEPPED_DETECTORS_H

#include "engine/detect/cycle.h"
#include "engine/detect/orders.h"
#include "engine/machine/machine.h"
#include "engine/run/emitter.h"

struct detectors {
    struct machine *machine;
    struct emitter *emitter;
    struct races *races;
    struct orders *orders; /* NULL unless the program has atomics */
    struct cycle *cycle;
    uint64_t steps_without_progress; /* steps since an atom arrived, bonded or left */
    /* Threads seem to be polling, so turns go to those with something new to try, whatever the
     * delays say. Otherwise a poller could starve the one thread that has a way out. */
    bool probing;
    bool spin_reported;
    struct actor thread; /* of the latest step, and the line that it stood at */
    int line;
    const char *deepest[MAX_THREADS]; /* by slot: how far its stack has been seen to reach */
};

/* The machine's threads must be pthreads. */
struct detectors *detectors_new(struct machine *machine, struct emitter *emitter);
void detectors_free(struct detectors *detectors);

/* Around each step. `thread` is the one whose call it carries out, or NULL. */
void detectors_before(struct detectors *detectors, const struct thread *thread);
void detectors_after(struct detectors *detectors);

void detectors_event(struct detectors *detectors, const struct event *event);
void detectors_changed(struct detectors *detectors, const struct thread *thread);

/* The latest step was part of a loop that changes nothing. Only the first is reported. */
/* This memory has a new owner. */
void detectors_forget(struct detectors *detectors, const void *start, size_t size);

void detectors_report_spin(struct detectors *detectors);

/* So many steps have made no progress that an arrival should not wait for the clock; and so many
 * that the run should be given up. */
bool detectors_stalled(const struct detectors *detectors);
bool detectors_exhausted(const struct detectors *detectors);

#endif
