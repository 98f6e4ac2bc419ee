/* Both elements sleep on one condition variable, and a finished molecule signals three times. Both
 * kinds can be asleep only from the second molecule on; with four, its signals can all go to
 * hydrogens while every oxygen that is left sleeps. */
/* expect: fail; broken: progress; ok: composition, boundary, race; from: 4 */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t cond;
    int h, o;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->cond, NULL);
    obj->h = obj->o = 0;
    return obj;
}

static void finish(H2O *obj)
{
    if (obj->h == 2 && obj->o == 1) {
        obj->h = obj->o = 0;
        for (int i = 0; i < 3; i++)
            pthread_cond_signal(&obj->cond);
    }
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    while (obj->h == 2)
        pthread_cond_wait(&obj->cond, &obj->lock);
    releaseHydrogen();
    obj->h++;
    finish(obj);
    pthread_mutex_unlock(&obj->lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    while (obj->o == 1)
        pthread_cond_wait(&obj->cond, &obj->lock);
    releaseOxygen();
    obj->o++;
    finish(obj);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
