/* Exercise 6: a monitor
 *
 * One lock and one condition. Two hydrogens go, and then one oxygen.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int hydrogens; /* in this molecule so far */

void hydrogen(void)
{
    pthread_mutex_lock(&lock);
    if (hydrogens == 2)
        pthread_cond_wait(&changed, &lock);
    releaseHydrogen();
    hydrogens++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void oxygen(void)
{
    pthread_mutex_lock(&lock);
    while (hydrogens < 2)
        pthread_cond_wait(&changed, &lock);
    releaseOxygen();
    hydrogens = 0;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}
