/* A hydrogen always waits, so it misses the signal of an oxygen that came first. */
/* expect: fail; broken: progress; ok: composition, race; from: 1 */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t cond;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->cond, NULL);
    return obj;
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    pthread_cond_wait(&obj->cond, &obj->lock);
    releaseHydrogen();
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    releaseOxygen();
    pthread_cond_signal(&obj->cond);
    pthread_cond_signal(&obj->cond);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
