/* A hydrogen's place in line is not looked at until its last step. It loses its permit if it came
 * fourth and yet bonded in the first molecule. */
/* expect: fail; broken: progress; from: 2 */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t h, o;
pthread_barrier_t barrier;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
int arrived, molecules;

void h2oCreate(void)
{
    sem_init(&h, 0, 2);
    sem_init(&o, 0, 1);
    pthread_barrier_init(&barrier, NULL, 3);
}

void hydrogen(void)
{
    pthread_mutex_lock(&lock);
    int place = ++arrived;
    pthread_mutex_unlock(&lock);
    sem_wait(&h);
    pthread_barrier_wait(&barrier);
    releaseHydrogen();
    int molecule = molecules;
    pthread_barrier_wait(&barrier);
    if (place != 4 || molecule != 1)
        sem_post(&h);
}

void oxygen(void)
{
    sem_wait(&o);
    molecules++;
    pthread_barrier_wait(&barrier);
    releaseOxygen();
    pthread_barrier_wait(&barrier);
    sem_post(&o);
}
