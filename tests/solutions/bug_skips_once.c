/* Oxygen does not call pthread_once, so it may sleep on a semaphore that is then initialized. */
/* expect: fail; broken: race, progress, quorum; from: 1 */
#include <pthread.h>
#include <semaphore.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static sem_t seats, bonded, turn;

static void setUp(void)
{
    sem_init(&seats, 0, 2);
    sem_init(&bonded, 0, 0);
    sem_init(&turn, 0, 1);
}

void hydrogen(void (*releaseHydrogen)(void))
{
    pthread_once(&once, setUp);
    sem_wait(&seats);
    releaseHydrogen();
    sem_post(&bonded);
}

void oxygen(void (*releaseOxygen)(void))
{
    sem_wait(&turn);
    sem_wait(&bonded);
    sem_wait(&bonded);
    releaseOxygen();
    sem_post(&seats);
    sem_post(&seats);
    sem_post(&turn);
}
