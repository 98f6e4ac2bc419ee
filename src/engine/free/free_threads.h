/* The threads of a free run, and the log that puts what they do in one order. A call that lets
 * others go is logged before it is made, and one that waits is logged after, so the log never
 * shows an effect before its cause. */
#ifndef ENGINE_FREE_FREE_THREADS_H
#define ENGINE_FREE_FREE_THREADS_H

#include <pthread.h>

#include "engine/child/crash_record.h"
#include "engine/child/wire.h"
#include "engine/machine/thread_table.h"
#include "engine/run/arrivals.h"
#include "engine/run/shutdown.h"
#include "program/api/parts.h"

struct free_thread {
    struct thread thread;
    struct free_threads *threads;
    pid_t task;
    int64_t last_logged; /* on the run's clock; NEVER while it is in a call that may block */
};

struct free_threads {
    const struct run_setup *setup;
    const struct program *program;
    struct crash_record *crash_record; /* NULL for a built-in strategy */
    struct problem problem;
    struct water *water;
    int64_t epoch;
    int wakeup_fd; /* an eventfd, written when the main thread may have something to do */

    /* Guards all that follows, and each thread's `state`, `bond` and `actor`. */
    pthread_mutex_t lock;
    pthread_cond_t set_up; /* signalled when `ready` */
    struct wire wire;
    struct emitter emitter;
    struct sink sink; /* keeps the counts below, then emits */
    struct arrivals arrivals;
    struct delays delays;
    struct parts parts;
    int values[MAX_PARTS];           /* of the semaphores and barriers, as the log has them */
    struct actor holders[MAX_PARTS]; /* of a user's mutexes */
    struct parts barriers;           /* that a user's file set up: libc will not tell their sizes */
    struct thread_table table;
    int awake;                  /* threads that are not in a call that may block for ever */
    int unbonded[MAX_ELEMENTS]; /* atoms that have arrived and not begun to bond */
    struct shutdown shutdown;
    int64_t last_progress; /* when an atom last arrived, bonded or left */
    bool ready;            /* the solution has been set up */
    bool held_back;        /* shutdown has kept a thread from beginning a new group */
    bool failed;
    struct error failure;
};

/* The rest need `lock`. */
void free_threads_begin_step(struct free_threads *threads);
void free_threads_end_step(struct free_threads *threads);

/* Start a thread with the kind, atom and routine of `model`. An atom's arrival begins a step.
 * False, with `failure` set, if it cannot be had. */
bool free_threads_start(struct free_threads *threads, const struct thread *model,
                        struct actor starter, pthread_t *id);

/* Run the solution's set-up on the calling thread. Call without the lock. */
void free_threads_set_up(struct free_threads *threads);

/* Between free_threads.c and free_calls.c only. */
extern const struct host_type free_calls_host;
void free_threads_vacate_if_done(struct free_threads *threads, struct thread *thread);
void free_threads_note_blocked(struct free_threads *threads); /* the caller is no longer `awake` */

#endif
