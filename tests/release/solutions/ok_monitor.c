/* One mutex, one condition variable and a counter, which is volatile for no reason. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t cond;
    volatile int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->cond, NULL);
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    while (obj->count == 2)
        pthread_cond_wait(&obj->cond, &obj->lock);
    releaseHydrogen();
    obj->count++;
    pthread_cond_broadcast(&obj->cond);
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    while (obj->count != 2)
        pthread_cond_wait(&obj->cond, &obj->lock);
    releaseOxygen();
    obj->count = 0;
    pthread_cond_broadcast(&obj->cond);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    pthread_mutex_destroy(&obj->lock);
    pthread_cond_destroy(&obj->cond);
    free(obj);
}
