/* Exercise 3: one at a time
 *
 * Gates and a barrier once more. A release takes time, and other threads run
 * meanwhile.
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
    sem_init(&h_gate, 0, 2);
    sem_init(&o_gate, 0, 1);
    pthread_barrier_init(&barrier, NULL, 3);
}

void hydrogen(void)
{
    sem_wait(&h_gate);
    pthread_barrier_wait(&barrier);
    sem_post(&h_gate);
    releaseHydrogen();
}

void oxygen(void)
{
    sem_wait(&o_gate);
    pthread_barrier_wait(&barrier);
    releaseOxygen();
    sem_post(&o_gate);
}
