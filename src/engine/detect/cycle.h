/* Notices that a run is in a livelock.
 *
 * A thread's step depends only on its own state and on the shared memory, primitives
 * included. So once every thread does only what it has just done from the same pair of the
 * two, nothing new can follow. States are known by their hashes, and only since cycle_forget(). */
#ifndef ENGINE_DETECT_CYCLE_H
#define ENGINE_DETECT_CYCLE_H

#include "engine/machine/thread.h"

enum freshness {
    FRESH_NEVER_TRIED,
    FRESH_NOT_LATELY, /* not since any thread last did something new */
    FRESH_JUST_TRIED,
};

struct cycle;

struct cycle *cycle_new(void);
void cycle_free(struct cycle *cycle);

/* Around each step that carries out a thread's call; after any other, call cycle_forget() and
 * cycle_after(), which says whether the whole state has been seen before, and so can recur for
 * ever. */
void cycle_before(struct cycle *cycle, const struct thread *thread);
bool cycle_after(struct cycle *cycle);

/* The thread has reached a call, gone to sleep or ended. */
void cycle_changed(struct cycle *cycle, const struct thread *thread, const void *stack,
                   size_t size);

/* Something has happened that no loop of the threads' own could repeat. */
void cycle_forget(struct cycle *cycle);

/* Of this thread's next step, and of waking this sleeper. */
enum freshness cycle_step_freshness(const struct cycle *cycle, const struct thread *thread);
enum freshness cycle_wake_freshness(const struct cycle *cycle, const struct thread *sleeper);

/* Whether the latest steps have been mere repeats: for a while, and for long enough that the
 * threads that were given turns have no way out. */
bool cycle_suspected(const struct cycle *cycle);
bool cycle_closed(const struct cycle *cycle);

#endif
