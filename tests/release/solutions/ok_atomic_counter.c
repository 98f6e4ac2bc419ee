/* An atomic counter tells the last atom of a molecule to hand out the next permits. */
/* expect: pass; broken: quorum */
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, o;
    atomic_int bonded;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 1);
    atomic_init(&obj->bonded, 0);
    return obj;
}

static void finish(H2O *obj)
{
    if (atomic_fetch_add(&obj->bonded, 1) == 2) {
        atomic_store(&obj->bonded, 0);
        sem_post(&obj->h);
        sem_post(&obj->h);
        sem_post(&obj->o);
    }
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    finish(obj);
}

void oxygen(H2O *obj)
{
    sem_wait(&obj->o);
    releaseOxygen();
    finish(obj);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
