/* What a stepped run of a user's file looks out for: races, polling, and getting nowhere. */
#ifndef ENGINE_STEPPED_DETECTORS_H
#define ENGINE_STEPPED_DETECTORS_H

#include "engine/detect/cycle.h"
#include "engine/detect/race.h"
#include "engine/machine/machine.h"
#include "engine/run/emitter.h"

struct watch {
    struct machine *machine;
    struct emitter *emitter;
    struct races *races;
    struct cycle *cycle;
    uint64_t fruitless; /* steps since an atom arrived, bonded or left */
    /* Threads seem to be polling, so turns go to those with something new to try, whatever the
     * delays say. Otherwise a poller could starve the one thread that has a way out. */
    bool probing;
    bool spin_told;
    struct actor mover; /* of the latest step, and the line that it stood at */
    int line;
    const char *deepest[MAX_THREADS]; /* by slot: how far its stack has been seen to reach */
};

/* The machine's threads must be pthreads, fitted to its program. */
struct watch *watch_new(struct machine *machine, struct emitter *emitter);
void watch_free(struct watch *watch);

/* Around each step. `mover` is the thread whose call it carries out, or NULL. */
void watch_before(struct watch *watch, const struct thread *mover);
void watch_after(struct watch *watch);

void watch_event(struct watch *watch, const struct event *event);
void watch_changed(struct watch *watch, const struct thread *thread);

/* The latest step was part of a loop that changes nothing. Only the first is reported. */
void watch_tell_spin(struct watch *watch);

/* So many steps have been fruitless that an arrival should not wait for the clock; and so many
 * that the run should be given up. */
bool watch_restless(const struct watch *watch);
bool watch_exhausted(const struct watch *watch);

#endif
