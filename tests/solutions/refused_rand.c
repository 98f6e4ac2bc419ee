/* A search tries one value of rand(), and here another would change what happens. */
/* expect: error; says: uses rand.*steers */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, done;
    pthread_mutex_t lock;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->done, 0, 0);
    pthread_mutex_init(&obj->lock, NULL);
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    sem_post(&obj->done);
}

void oxygen(H2O *obj)
{
    if (rand() % 1000 == 0)
        return;
    pthread_mutex_lock(&obj->lock);
    sem_wait(&obj->done);
    sem_wait(&obj->done);
    releaseOxygen();
    sem_post(&obj->h);
    sem_post(&obj->h);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
