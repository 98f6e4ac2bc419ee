/* It polls for a permit, with a nap between tries. */
/* expect: pass; broken: spin */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, o;
    pthread_barrier_t barrier;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 1);
    pthread_barrier_init(&obj->barrier, NULL, 3);
    return obj;
}

void hydrogen(H2O *obj)
{
    while (sem_trywait(&obj->h) != 0)
        usleep(100);
    pthread_barrier_wait(&obj->barrier);
    releaseHydrogen();
    sem_post(&obj->h);
}

void oxygen(H2O *obj)
{
    while (sem_trywait(&obj->o) != 0)
        usleep(100);
    pthread_barrier_wait(&obj->barrier);
    releaseOxygen();
    sem_post(&obj->o);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
