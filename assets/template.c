/* Building H2O: a starting point, in the shape of LeetCode 1117.
 *
 * Each atom is a thread that calls hydrogen() or oxygen() once. The threads arrive in any order
 * and run at any speed. Hold them back so that every three releases in a row are two hydrogens and
 * one oxygen, and so that all three have ended before the next molecule's first begins.
 *
 *     h2oviz mine.c                                 a verdict each time that you save
 *     h2oviz verify mine.c                          try every interleaving
 *     h2oviz verify mine.c --save failure.yaml      keep the shortest one that fails
 *     h2oviz failure.yaml --strategy mine.c         step through it
 *     h2oviz --strategy mine.c --arrivals OOHHHH    watch any other run
 *
 * As it stands nothing waits, so it fails. Verify it now to see how. */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

/* h2oviz supplies these. A release takes time, and other threads run meanwhile. */
void releaseHydrogen(void);
void releaseOxygen(void);

/* What the threads share: semaphores, mutexes, condition variables, barriers, atomics, counters.
 * The screen shows them under your names. A plain variable that two threads use needs a lock;
 * `volatile` is not one. */
typedef struct {
    int replace_me;
} H2O;

/* Runs once, before any atom arrives. */
H2O *h2oCreate(void)
{
    H2O *obj = calloc(1, sizeof *obj);
    /* Set up each field here, as in sem_init(&obj->name, 0, permits). */
    return obj;
}

void hydrogen(H2O *obj)
{
    /* Wait here. What stops a third hydrogen from joining this molecule? */
    releaseHydrogen();
    /* Who may go on, now that this release has ended? */
}

void oxygen(H2O *obj)
{
    /* Wait here. What stops the next oxygen while this molecule's hydrogens are still bonding? */
    releaseOxygen();
    /* Who lets the next molecule in? */
}

/* Undo what h2oCreate did. You may leave this function out. */
void h2oFree(H2O *obj)
{
    free(obj);
}
