/* The assertion fails only if the oxygen comes before a hydrogen. */
/* expect: fail; broken: crash; from: 1 */
#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    releaseHydrogen();
    obj->count++;
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    assert(obj->count == 2);
    releaseOxygen();
    obj->count = 0;
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
