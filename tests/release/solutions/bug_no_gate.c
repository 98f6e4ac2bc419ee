/* The atoms are matched rightly, but nothing holds a molecule back until the last is out. */
/* expect: fail; broken: composition, boundary; ok: progress, race; from: 2 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    sem_t here, go;
    pthread_mutex_t lock;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->here, 0, 0);
    sem_init(&obj->go, 0, 0);
    pthread_mutex_init(&obj->lock, NULL);
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_post(&obj->here);
    sem_wait(&obj->go);
    releaseHydrogen();
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    sem_wait(&obj->here);
    sem_wait(&obj->here);
    sem_post(&obj->go);
    sem_post(&obj->go);
    pthread_mutex_unlock(&obj->lock);
    releaseOxygen();
}

void h2oFree(H2O *obj)
{
    free(obj);
}
