/* A monitor on the mutex and the condition variable of C11. */
/* expect: pass; broken: quorum */
#include <stdlib.h>
#include <threads.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    mtx_t lock;
    cnd_t cond;
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    mtx_init(&obj->lock, mtx_plain);
    cnd_init(&obj->cond);
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    mtx_lock(&obj->lock);
    while (obj->count == 2)
        cnd_wait(&obj->cond, &obj->lock);
    releaseHydrogen();
    obj->count++;
    cnd_broadcast(&obj->cond);
    mtx_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    mtx_lock(&obj->lock);
    while (obj->count != 2)
        cnd_wait(&obj->cond, &obj->lock);
    releaseOxygen();
    obj->count = 0;
    cnd_broadcast(&obj->cond);
    mtx_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    mtx_destroy(&obj->lock);
    cnd_destroy(&obj->cond);
    free(obj);
}
