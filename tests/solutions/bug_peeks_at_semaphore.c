/* Hydrogen reads a semaphore's count behind its back, and gives up if it sees one post of two. */
/* expect: fail; broken: progress; from: 1 */
#include <stdatomic.h>

static pthread_mutex_t oxygenLock;
static sem_t permits, hint, done;

void hydrogen(void)
{
    sem_wait(&permits);
    if (atomic_load((atomic_int *)&hint) % 2)
        return;
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    pthread_mutex_lock(&oxygenLock);
    sem_post(&permits);
    sem_post(&permits);
    sem_post(&hint);
    sem_post(&hint);
    releaseOxygen();
    sem_wait(&done);
    sem_wait(&done);
    pthread_mutex_unlock(&oxygenLock);
}
