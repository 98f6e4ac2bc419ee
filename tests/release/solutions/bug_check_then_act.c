/* Every access is atomic, but three hydrogens can all see room before any of them takes it. */
/* expect: fail; broken: composition, spin; ok: race; from: 2 */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    atomic_int inside, done;
    pthread_mutex_t lock;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    obj->inside = 0;
    obj->done = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    while (obj->inside >= 2)
        sched_yield();
    obj->inside++;
    releaseHydrogen();
    obj->done++;
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    while (obj->done < 2)
        sched_yield();
    releaseOxygen();
    obj->done -= 2;
    obj->inside -= 2;
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
