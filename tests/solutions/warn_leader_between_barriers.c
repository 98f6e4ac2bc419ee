/* The oxygen releases all three between two trips of a barrier. */
/* expect: pass; broken: own-release */
#include <pthread.h>
#include <semaphore.h>
sem_t h, o;
pthread_barrier_t b;
void h2oCreate(void)
{
    sem_init(&h, 0, 2);
    sem_init(&o, 0, 1);
    pthread_barrier_init(&b, 0, 3);
}
void hydrogen(void)
{
    sem_wait(&h);
    pthread_barrier_wait(&b);
    pthread_barrier_wait(&b);
    sem_post(&h);
}
void oxygen(void)
{
    sem_wait(&o);
    pthread_barrier_wait(&b);
    releaseHydrogen();
    releaseHydrogen();
    releaseOxygen();
    pthread_barrier_wait(&b);
    sem_post(&o);
}
