/* Exercise 12: a barrier of your own
 *
 * Some systems have no pthread_barrier_t, so meet() stands in for it. Do
 * without one.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t h_gate, o_gate;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t all_here = PTHREAD_COND_INITIALIZER;
int waiting;

void meet(void)
{
    pthread_mutex_lock(&lock);
    waiting++;
    while (waiting < 3)
        pthread_cond_wait(&all_here, &lock);
    waiting = 0;
    pthread_cond_broadcast(&all_here);
    pthread_mutex_unlock(&lock);
}

void h2oCreate(void)
{
    sem_init(&h_gate, 0, 2);
    sem_init(&o_gate, 0, 1);
}

void hydrogen(void)
{
    sem_wait(&h_gate);
    meet();
    releaseHydrogen();
    sem_post(&h_gate);
}

void oxygen(void)
{
    sem_wait(&o_gate);
    meet();
    releaseOxygen();
    sem_post(&o_gate);
}
