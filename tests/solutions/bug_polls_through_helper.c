/* Oxygen polls for a count that hydrogen never reaches, and takes its lock in a function. */
/* expect: fail; broken: progress, quorum, spin; from: 1 */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static sem_t places;
static int bonded;

static void enter(void)
{
    pthread_mutex_lock(&lock);
}

void h2oCreate(void)
{
    sem_init(&places, 0, 2);
}

void hydrogen(void)
{
    sem_wait(&places);
    releaseHydrogen();
    enter();
    bonded++;
    pthread_mutex_unlock(&lock);
}

void oxygen(void)
{
    for (enter(); bonded <= 2; enter())
        pthread_mutex_unlock(&lock);
    releaseOxygen();
    bonded = 0;
    pthread_mutex_unlock(&lock);
    sem_post(&places);
    sem_post(&places);
}
