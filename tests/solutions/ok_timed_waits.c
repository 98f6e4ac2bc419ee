/* Each wait has a time limit the first time, after which the atom complains and waits on. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t cond;
    int count;
    sem_t o;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->cond, NULL);
    obj->count = 0;
    sem_init(&obj->o, 0, 0);
    return obj;
}

static struct timespec inOneSecond(void)
{
    struct timespec when;
    clock_gettime(CLOCK_REALTIME, &when);
    when.tv_sec += 1;
    return when;
}

void hydrogen(H2O *obj)
{
    struct timespec limit = inOneSecond();
    pthread_mutex_lock(&obj->lock);
    if (obj->count == 2 && pthread_cond_timedwait(&obj->cond, &obj->lock, &limit) != 0)
        puts("hydrogen is still waiting");
    while (obj->count == 2)
        pthread_cond_wait(&obj->cond, &obj->lock);
    releaseHydrogen();
    if (++obj->count == 2)
        sem_post(&obj->o);
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    struct timespec limit = inOneSecond();
    if (sem_timedwait(&obj->o, &limit) != 0) {
        puts("oxygen is still waiting");
        sem_wait(&obj->o);
    }
    pthread_mutex_lock(&obj->lock);
    releaseOxygen();
    obj->count = 0;
    pthread_cond_broadcast(&obj->cond);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
