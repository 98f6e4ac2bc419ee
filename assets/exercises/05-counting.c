/* Exercise 5: counting
 *
 * The hydrogens count themselves, and the second of them calls the oxygen.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t h_turn, o_turn;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int bonded;

void h2oCreate(void)
{
    sem_init(&h_turn, 0, 2);
    sem_init(&o_turn, 0, 0);
}

void hydrogen(void)
{
    sem_wait(&h_turn);
    releaseHydrogen();
    bonded++;
    pthread_mutex_lock(&lock);
    if (bonded == 2) {
        bonded = 0;
        sem_post(&o_turn);
    }
    pthread_mutex_unlock(&lock);
}

void oxygen(void)
{
    sem_wait(&o_turn);
    releaseOxygen();
    sem_post(&h_turn);
    sem_post(&h_turn);
}
