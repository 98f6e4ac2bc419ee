/* Exercise 7: two benches
 *
 * A monitor in which each element sleeps on a condition of its own.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t h_turn = PTHREAD_COND_INITIALIZER;
pthread_cond_t o_turn = PTHREAD_COND_INITIALIZER;
int hydrogens; /* in this molecule so far */

void hydrogen(void)
{
    pthread_mutex_lock(&lock);
    while (hydrogens == 2)
        pthread_cond_wait(&h_turn, &lock);
    releaseHydrogen();
    hydrogens++;
    if (hydrogens == 2)
        pthread_cond_signal(&o_turn);
    pthread_mutex_unlock(&lock);
}

void oxygen(void)
{
    pthread_mutex_lock(&lock);
    while (hydrogens < 2)
        pthread_cond_wait(&o_turn, &lock);
    releaseOxygen();
    hydrogens = 0;
    pthread_cond_signal(&h_turn);
    pthread_mutex_unlock(&lock);
}
