/* A helper takes the lock that its caller holds, which a recursive mutex allows. */
/* expect: pass; broken: quorum */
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
    pthread_mutexattr_t attr;
    pthread_mutexattr_init(&attr);
    pthread_mutexattr_settype(&attr, PTHREAD_MUTEX_RECURSIVE);
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->done, 0, 0);
    pthread_mutex_init(&obj->lock, &attr);
    pthread_mutexattr_destroy(&attr);
    return obj;
}

static void takeHydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    sem_wait(&obj->done);
    pthread_mutex_unlock(&obj->lock);
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    sem_post(&obj->done);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    takeHydrogen(obj);
    takeHydrogen(obj);
    releaseOxygen();
    sem_post(&obj->h);
    sem_post(&obj->h);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
