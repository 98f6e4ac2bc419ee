/* The mutex and the condition variable are never initialized: zeroed memory serves. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t cond;
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    memset(obj, 0, sizeof(H2O));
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
    free(obj);
}
