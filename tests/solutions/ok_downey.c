/* The Little Book of Semaphores: the atom that completes a molecule keeps the mutex, and the oxygen
 * gives it up. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t mutex, hydrogen_queue, oxygen_queue;
pthread_barrier_t barrier;
int hydrogens, oxygens;

void h2oCreate(void)
{
    sem_init(&mutex, 0, 1);
    sem_init(&hydrogen_queue, 0, 0);
    sem_init(&oxygen_queue, 0, 0);
    pthread_barrier_init(&barrier, NULL, 3);
}

static void match_or_leave(void)
{
    if (hydrogens >= 2 && oxygens >= 1) {
        sem_post(&hydrogen_queue);
        sem_post(&hydrogen_queue);
        hydrogens -= 2;
        sem_post(&oxygen_queue);
        oxygens -= 1;
    } else {
        sem_post(&mutex);
    }
}

void hydrogen(void)
{
    sem_wait(&mutex);
    hydrogens += 1;
    match_or_leave();
    sem_wait(&hydrogen_queue);
    releaseHydrogen();
    pthread_barrier_wait(&barrier);
}

void oxygen(void)
{
    sem_wait(&mutex);
    oxygens += 1;
    match_or_leave();
    sem_wait(&oxygen_queue);
    releaseOxygen();
    pthread_barrier_wait(&barrier);
    sem_post(&mutex);
}
