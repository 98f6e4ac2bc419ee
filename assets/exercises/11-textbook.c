/* Exercise 11: from the textbook
 *
 * Atoms queue up, and the one that completes a molecule lets three of them go.
 * This was typed from memory.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t mutex, h_queue, o_queue;
pthread_barrier_t barrier;
int hydrogens, oxygens; /* waiting */

void match(void)
{
    if (hydrogens >= 2 && oxygens >= 1) {
        hydrogens -= 2;
        oxygens -= 1;
        sem_post(&h_queue);
        sem_post(&h_queue);
        sem_post(&o_queue);
    } else {
        sem_post(&mutex);
    }
}

void h2oCreate(void)
{
    sem_init(&mutex, 0, 1);
    sem_init(&h_queue, 0, 0);
    sem_init(&o_queue, 0, 0);
    pthread_barrier_init(&barrier, NULL, 3);
}

void hydrogen(void)
{
    sem_wait(&mutex);
    hydrogens++;
    match();
    sem_wait(&h_queue);
    pthread_barrier_wait(&barrier);
    releaseHydrogen();
}

void oxygen(void)
{
    sem_wait(&mutex);
    oxygens++;
    match();
    sem_wait(&o_queue);
    releaseOxygen();
    pthread_barrier_wait(&barrier);
    sem_post(&mutex);
}
