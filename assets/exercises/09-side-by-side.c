/* Exercise 9: side by side
 *
 * A monitor whose two hydrogens may bond at the same time, outside the lock.
 * Keep that.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int started, finished; /* hydrogens of this molecule */

void hydrogen(void)
{
    pthread_mutex_lock(&lock);
    while (started == 2)
        pthread_cond_wait(&changed, &lock);
    started++;
    pthread_mutex_unlock(&lock);

    releaseHydrogen();

    pthread_mutex_lock(&lock);
    finished++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void oxygen(void)
{
    pthread_mutex_lock(&lock);
    while (started < 2)
        pthread_cond_wait(&changed, &lock);
    releaseOxygen();
    started = finished = 0;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}
