/* Seats, and a barrier that counts generations, under one mutex in an allocated object. */
/* expect: pass */
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t seat_free, all_here;
    int seated[2], waiting;
    unsigned long generation;
} H2O;

H2O *h2oCreate(void)
{
    H2O *obj = calloc(1, sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_cond_init(&obj->seat_free, NULL);
    pthread_cond_init(&obj->all_here, NULL);
    return obj;
}

static bool meet(H2O *obj)
{
    unsigned long mine = obj->generation;
    if (++obj->waiting == 3) {
        obj->waiting = 0;
        obj->generation++;
        pthread_cond_broadcast(&obj->all_here);
        return true;
    }
    while (mine == obj->generation)
        pthread_cond_wait(&obj->all_here, &obj->lock);
    return false;
}

static void join(H2O *obj, int kind, void (*release)(void))
{
    pthread_mutex_lock(&obj->lock);
    while (obj->seated[kind] == 2 - kind)
        pthread_cond_wait(&obj->seat_free, &obj->lock);
    obj->seated[kind]++;
    meet(obj);
    pthread_mutex_unlock(&obj->lock);
    release();
    pthread_mutex_lock(&obj->lock);
    if (meet(obj)) {
        obj->seated[0] = obj->seated[1] = 0;
        pthread_cond_broadcast(&obj->seat_free);
    }
    pthread_mutex_unlock(&obj->lock);
}

void hydrogen(H2O *obj)
{
    join(obj, 0, releaseHydrogen);
}
void oxygen(H2O *obj)
{
    join(obj, 1, releaseOxygen);
}
