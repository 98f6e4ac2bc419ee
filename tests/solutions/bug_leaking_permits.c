/* Each hydrogen posts an oxygen permit and each oxygen takes only one, so they pile up. Two
 * molecules can overlap; with three, a group can have two oxygens. */
/* expect: fail; broken: composition, boundary; ok: progress, race; from: 2; molecules: 3 */
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t h, o;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->o, 0, 0);
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    sem_post(&obj->o);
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
