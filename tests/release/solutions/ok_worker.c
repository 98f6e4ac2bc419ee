/* A thread of its own matches the atoms, and h2oFree stops it. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t hHere, oHere, hGo, oGo, done;
    pthread_t worker;
} H2O;

static void *match(void *arg)
{
    H2O *obj = arg;
    while (1) {
        sem_wait(&obj->hHere);
        sem_wait(&obj->hHere);
        sem_wait(&obj->oHere);
        sem_post(&obj->hGo);
        sem_post(&obj->hGo);
        sem_post(&obj->oGo);
        for (int i = 0; i < 3; i++)
            sem_wait(&obj->done);
    }
    return NULL;
}

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->hHere, 0, 0);
    sem_init(&obj->oHere, 0, 0);
    sem_init(&obj->hGo, 0, 0);
    sem_init(&obj->oGo, 0, 0);
    sem_init(&obj->done, 0, 0);
    pthread_create(&obj->worker, NULL, match, obj);
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_post(&obj->hHere);
    sem_wait(&obj->hGo);
    releaseHydrogen();
    sem_post(&obj->done);
}

void oxygen(H2O *obj)
{
    sem_post(&obj->oHere);
    sem_wait(&obj->oGo);
    releaseOxygen();
    sem_post(&obj->done);
}

void h2oFree(H2O *obj)
{
    pthread_cancel(obj->worker);
    pthread_join(obj->worker, NULL);
    free(obj);
}
