/* Which steps no other thread can observe, so that a search may run them at once.
 *
 * Giving something up (unlock, post) can always be done sooner, unless some thread can see the
 * difference by a try, a timeout or a look at its value, or unlocks what it does not hold. So can
 * an access to memory that is never written, that one thread has to itself, or that is only ever
 * used under one same mutex; a condition variable counts as such memory. Other memory that never
 * races is left to windows.h. Each is assumed until a step shows otherwise. Then the search
 * starts again, so the one that finishes has met every access and assumed nothing false. */
#ifndef ENGINE_CHECKER_REDUCTION_H
#define ENGINE_CHECKER_REDUCTION_H

#include "base/table.h"
#include "engine/checker/coroutines.h"
#include "engine/machine/leavers.h"
#include "program/api/parts.h"

enum { MAX_LOCKS = 32, MAX_LATE_PRIMITIVES = 64, MAX_SWAPPED_WORDS = 16 };

/* The object of a compare-and-swap, in no atom's memory: see swaps.h. */
struct swapped_word {
    uint64_t location;
    size_t size;
    bool names_threads; /* it has pointed into one, so its values cannot be listed */
};

struct reduction {
    struct table locations;
    struct usage *usages;
    size_t capacity;
    uint64_t locks[MAX_LOCKS]; /* the locations of mutexes */
    int lock_count;
    uint64_t late_primitives[MAX_LATE_PRIMITIVES]; /* see reduction_late_written() */
    int late_count;
    const uint64_t *initialized; /* in the current state: a bit for each of those */
    struct swapped_word swapped[MAX_SWAPPED_WORDS];
    int swapped_count;
    struct table lone_swaps; /* the lines of those that may not be joined to their reads */
    bool sets_up_once;       /* a pthread_once() routine writes shared memory */
    bool ignores_locks;      /* a mutex was unlocked by a thread that did not hold it */
    bool rewrites;           /* a shared primitive is overwritten while threads run */
    bool hides_pointers; /* a thread reached memory whose address was not seen to be published */
    bool overwrites;     /* some shared primitive is overwritten, if only one of a thread's own */
    bool retired_early, retires_late; /* see reduction_may_retire() */
    bool left_asleep, wakes_all;      /* wakeups.h has been used; it may not be */
    bool begins_late;                 /* see reduction_begin_late() */
    bool returns_late;                /* from a barrier: see reduction_note_losses() */
    bool frozen;  /* steps are being tried that no run may reach, so learn nothing from them */
    bool refuted; /* set when an assumption falls; the search clears it */
};

/* What a call's place among other threads' steps can change, from most to least. */
enum visibility {
    VISIBLE,
    RACE_FREE,  /* visible, but it never blocks, and no plain access conflicts with it */
    DEFERRABLE, /* it can always be later: it ends a release, or takes what nobody polls */
    IN_WINDOW,  /* invisible inside a window */
    INVISIBLE,
    LOCAL, /* it neither learns nor changes anything that other threads can change or see */
};

/* Learn from the call that the thread now stands before, and classify it. */
enum visibility reduction_observe(struct reduction *reduction, const struct coroutines *coroutines,
                                  const struct thread *thread);

/* The place in `swapped` of the word that the thread's call is an atomic on, or -1. A swap adds its
 * word to the list. */
int reduction_swapped_word(struct reduction *reduction, const struct coroutines *coroutines,
                           const struct thread *thread);

/* Where a location that is no atom's lies in this search. */
void *reduction_address(const struct coroutines *coroutines, uint64_t location);

/* A late primitive is initialized while threads run, as under pthread_once() or by main(). That is
 * no overwrite, so long as it is the only write and no thread stands before a use until it is made.
 * The write is visible, so a use that could come first is met in the state before it. This gives a
 * bit for each late primitive that the call writes. */
uint64_t reduction_late_written(const struct reduction *reduction,
                                const struct coroutines *coroutines, const struct call *write);

/* Whether the thread may free or destroy its own object at once. Another thread's use that could
 * have come just before then comes after, and is a fault. So at the first fault the search starts
 * again, and takes such steps in every order. */
bool reduction_may_retire(struct reduction *reduction, const struct coroutines *coroutines,
                          const struct thread *thread);
void reduction_retire_late(struct reduction *reduction);

/* Groups can overlap, so it matters just when a release begins: see execution_begins_early(). */
void reduction_begin_late(struct reduction *reduction);

/* Once a barrier has ended without being destroyed, it matters when each thread leaves one. Once a
 * condition variable has ended under a sleeper, it is no longer treated as guarded memory. */
void reduction_note_losses(struct reduction *reduction, const struct coroutines *coroutines,
                           const struct leavers *leavers);

/* Two windows conflict on these bytes. */
void reduction_note_conflict(struct reduction *reduction, const struct coroutines *coroutines,
                             const void *start, size_t size);

/* This primitive can be overwritten while a thread is about to use it. Then to sleep on it is not
 * the same as to try it later, since an overwrite wakes nobody. */
void reduction_note_overwrite(struct reduction *reduction, const struct coroutines *coroutines,
                              const void *primitive);
bool reduction_may_strand(const struct reduction *reduction, const struct coroutines *coroutines,
                          const void *primitive);

void reduction_wake_all(struct reduction *reduction);
void reduction_ignore_locks(struct reduction *reduction);
void reduction_free(struct reduction *reduction);

#endif
