/* Nobody waits: the atom that completes a molecule releases all three. */
/* expect: pass; broken: own-release */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    int h, o;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    obj->h = obj->o = 0;
    return obj;
}

static void tryToBond(H2O *obj)
{
    if (obj->h >= 2 && obj->o >= 1) {
        obj->h -= 2;
        obj->o -= 1;
        releaseHydrogen();
        releaseHydrogen();
        releaseOxygen();
    }
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    obj->h++;
    tryToBond(obj);
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    obj->o++;
    tryToBond(obj);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
