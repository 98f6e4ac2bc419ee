/* A reader-writer lock, taken for writing, serves as a mutex. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, done;
    pthread_rwlock_t lock;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->done, 0, 0);
    pthread_rwlock_init(&obj->lock, NULL);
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
    pthread_rwlock_wrlock(&obj->lock);
    sem_wait(&obj->done);
    sem_wait(&obj->done);
    releaseOxygen();
    sem_post(&obj->h);
    sem_post(&obj->h);
    pthread_rwlock_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
