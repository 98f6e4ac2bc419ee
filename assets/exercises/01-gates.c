/* Exercise 1: gates
 *
 * An atom takes a permit at its gate, and waits at the barrier for two others.
 * The last number of sem_init is how many permits a gate starts with. Change
 * one line.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t h_gate, o_gate;
pthread_barrier_t barrier;

void h2oCreate(void)
{
    sem_init(&h_gate, 0, 3);
    sem_init(&o_gate, 0, 1);
    pthread_barrier_init(&barrier, NULL, 3);
}

void hydrogen(void)
{
    sem_wait(&h_gate);
    pthread_barrier_wait(&barrier);
    releaseHydrogen();
    sem_post(&h_gate);
}

void oxygen(void)
{
    sem_wait(&o_gate);
    pthread_barrier_wait(&barrier);
    releaseOxygen();
    sem_post(&o_gate);
}
