/* Permits, which the third atom to bond gives back. A semaphore guards the count. */
/* expect: pass; broken: quorum */
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, o, guard;
    int bonded, molecules;
} H2O;

H2O *h2oCreate(void)
{
    H2O *obj = malloc(sizeof *obj);
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 1);
    sem_init(&obj->guard, 0, 1);
    obj->bonded = obj->molecules = 0;
    return obj;
}

static void count(H2O *obj)
{
    sem_wait(&obj->guard);
    if (++obj->bonded == 3) {
        obj->bonded = 0;
        printf("molecule %d\n", ++obj->molecules);
        sem_post(&obj->h);
        sem_post(&obj->h);
        sem_post(&obj->o);
    }
    sem_post(&obj->guard);
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    count(obj);
}

void oxygen(H2O *obj)
{
    sem_wait(&obj->o);
    releaseOxygen();
    count(obj);
}
