/* Exercise 14: your own monitor
 *
 * Start from nothing, and use one mutex, condition variables and counters.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

/* What the threads share goes here. */

void h2oCreate(void)
{
    /* Runs once, before any atom arrives. */
}

void hydrogen(void)
{
    releaseHydrogen();
}

void oxygen(void)
{
    releaseOxygen();
}
