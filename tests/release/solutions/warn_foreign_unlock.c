/* Mutexes serve as binary semaphores: one thread locks and another unlocks. POSIX leaves that
 * undefined, and it works on Linux. */
/* expect: pass; broken: quorum; says: unlock */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t h, o;
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->h, NULL);
    pthread_mutex_init(&obj->o, NULL);
    pthread_mutex_lock(&obj->o);
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->h);
    releaseHydrogen();
    if (++obj->count == 2)
        pthread_mutex_unlock(&obj->o);
    else
        pthread_mutex_unlock(&obj->h);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->o);
    releaseOxygen();
    obj->count = 0;
    pthread_mutex_unlock(&obj->h);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
