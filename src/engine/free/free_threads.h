/* The threads of a free run, and the log that puts what they do in one order. A call that lets
 * others go is logged before it is made, and one that waits is logged after, so the log never
 * shows an effect before its cause. */
#ifndef ENGINE_FREE_FREE_THREADS_H
#define ENGINE_FREE_FREE_THREADS_H

#include <pthread.h>

#include "engine/child/crash_record.h"
#include "engine/child/wire.h"
#include "engine/run/arrivals.h"
#include "engine/run/emitter.h"
#include "program/api/parts.h"

struct runner {
    struct host host;
    struct atom atom;
    struct crowd *crowd;
    struct start_routine routine; /* no body, for an atom */
    struct actor actor;
    struct runner *releasing;
    pid_t task;
    int64_t last_heard; /* on the run's clock; NEVER while it is in a call that may block */
    bool begun, bonded, gone;
};

struct crowd {
    const struct run_setup *setup;
    const struct program *program;
    struct crash_record *crash_record; /* NULL for a built-in strategy */
    struct problem problem;
    struct water *water;
    int64_t epoch;
    int doorbell; /* an eventfd, rung when the main thread may have something to do */

    pthread_mutex_t log;   /* guards all that follows, and each runner's flags */
    pthread_cond_t set_up; /* signalled when `ready` */
    struct wire wire;
    struct emitter emitter;
    struct arrivals arrivals;
    struct delays delays;
    struct parts parts;
    int values[MAX_PARTS];           /* of the semaphores and barriers, as the log has them */
    struct actor holders[MAX_PARTS]; /* of a user's mutexes */
    struct parts barriers;           /* that a user's file set up: libc will not tell their sizes */
    struct runner *slots[MAX_THREADS];
    uint16_t vacated[MAX_THREADS];
    int slots_used, vacancies;
    int awake;                  /* threads that are not in a call that may block for ever */
    int unbonded[MAX_ELEMENTS]; /* atoms that have arrived and not begun to bond */
    uint32_t arrived[MAX_ELEMENTS], started;
    uint64_t releases;
    int64_t last_news; /* when an atom last arrived, bonded or left */
    bool ready;        /* the solution has been set up */
    bool closing;
    bool held_back; /* shutdown has kept a thread from beginning a new group */
    bool failed;
    struct error failure;
};

/* The rest need the log's lock. */
void crowd_begin_step(struct crowd *crowd);
void crowd_end_step(struct crowd *crowd);

/* The slots that are taken. */
static inline int crowd_population(const struct crowd *crowd)
{
    return crowd->slots_used - crowd->vacancies;
}

/* Start a thread: an atom of this element, or with NO_ELEMENT one that runs `launch`.
 * False, with crowd->failure set, if it cannot be had. */
bool crowd_start(struct crowd *crowd, int element, struct start_routine routine,
                 struct actor starter, pthread_t *id);

/* Run the solution's set-up on the calling thread. Call without the lock. */
void crowd_set_up(struct crowd *crowd);

/* Say that every atom and thread that remains is cancelled. */
void crowd_cancel(struct crowd *crowd);

/* For the two files of the crowd only. */
extern const struct host_type crowd_host;
void crowd_tell(struct runner *runner, enum event_kind kind, struct actor atom, int value);
void crowd_vacate_if_done(struct runner *runner);
struct sink crowd_sink(struct crowd *crowd);
void crowd_doze(struct crowd *crowd);

#endif
