/* Permits choose three atoms, and a barrier holds them until all three are there. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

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
    sem_wait(&obj->h);
    pthread_barrier_wait(&obj->barrier);
    releaseHydrogen();
    sem_post(&obj->h);
}

void oxygen(H2O *obj)
{
    sem_wait(&obj->o);
    pthread_barrier_wait(&obj->barrier);
    releaseOxygen();
    sem_post(&obj->o);
}

void h2oFree(H2O *obj)
{
    sem_destroy(&obj->h);
    sem_destroy(&obj->o);
    pthread_barrier_destroy(&obj->barrier);
    free(obj);
}
