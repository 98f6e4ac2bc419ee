/* Two hydrogens hold permits at once and both update the counter, with no lock. If one update is
 * lost, the oxygen never wakes. */
/* expect: fail; broken: race, progress, boundary; from: 1; molecules: 2 */
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, o;
    int count;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 0);
    obj->count = 0;
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    obj->count++;
    if (obj->count == 2) {
        obj->count = 0;
        sem_post(&obj->o);
    }
}

void oxygen(H2O *obj)
{
    sem_wait(&obj->o);
    releaseOxygen();
    sem_post(&obj->h);
    sem_post(&obj->h);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
