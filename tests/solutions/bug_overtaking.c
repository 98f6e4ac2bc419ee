/* Just the right sleepers are woken, but they do not look again. A newcomer can take a place
 * before they have the lock back, once there is a third molecule to supply one. */
/* expect: fail; broken: composition; ok: race, once; from: 3 */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t hRoom, oRoom;
    int h, o;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->hRoom, NULL);
    pthread_cond_init(&obj->oRoom, NULL);
    obj->h = obj->o = 0;
    return obj;
}

static void finish(H2O *obj)
{
    if (obj->h + obj->o == 3) {
        obj->h = obj->o = 0;
        pthread_cond_signal(&obj->hRoom);
        pthread_cond_signal(&obj->hRoom);
        pthread_cond_signal(&obj->oRoom);
    }
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    if (obj->h >= 2)
        pthread_cond_wait(&obj->hRoom, &obj->lock);
    releaseHydrogen();
    obj->h++;
    finish(obj);
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    if (obj->o >= 1)
        pthread_cond_wait(&obj->oRoom, &obj->lock);
    releaseOxygen();
    obj->o++;
    finish(obj);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
