/* The oxygen gives the permits back with sem_init, which wakes no hydrogen that is asleep. */
/* expect: fail; broken: race, progress; from: 2 */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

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
    releaseHydrogen();
    pthread_barrier_wait(&b);
}
void oxygen(void)
{
    sem_wait(&o);
    pthread_barrier_wait(&b);
    releaseOxygen();
    pthread_barrier_wait(&b);
    sem_init(&h, 0, 2);
    sem_post(&o);
}
