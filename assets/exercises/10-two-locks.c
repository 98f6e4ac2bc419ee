/* Exercise 10: two locks
 *
 * Each element has a counter with a lock of its own. An atom takes both locks
 * to see whether it completes a molecule.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t h_lock = PTHREAD_MUTEX_INITIALIZER;
pthread_mutex_t o_lock = PTHREAD_MUTEX_INITIALIZER;
int hydrogens, oxygens; /* waiting */
sem_t h_go, o_go, h_done, table;

void match(void)
{
    if (hydrogens < 2 || oxygens < 1)
        return;
    hydrogens -= 2;
    oxygens -= 1;
    sem_post(&o_go);
}

void h2oCreate(void)
{
    sem_init(&h_go, 0, 0);
    sem_init(&o_go, 0, 0);
    sem_init(&h_done, 0, 0);
    sem_init(&table, 0, 1);
}

void hydrogen(void)
{
    pthread_mutex_lock(&h_lock);
    pthread_mutex_lock(&o_lock);
    hydrogens++;
    match();
    pthread_mutex_unlock(&o_lock);
    pthread_mutex_unlock(&h_lock);

    sem_wait(&h_go);
    releaseHydrogen();
    sem_post(&h_done);
}

void oxygen(void)
{
    pthread_mutex_lock(&o_lock);
    pthread_mutex_lock(&h_lock);
    oxygens++;
    match();
    pthread_mutex_unlock(&h_lock);
    pthread_mutex_unlock(&o_lock);

    sem_wait(&o_go);
    sem_wait(&table);
    sem_post(&h_go);
    sem_post(&h_go);
    releaseOxygen();
    sem_wait(&h_done);
    sem_wait(&h_done);
    sem_post(&table);
}
