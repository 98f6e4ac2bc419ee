/* Each hydrogen waits on a semaphore of its own, in a node that it allocates and frees. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct Node {
    sem_t go;
    struct Node *next;
} Node;

typedef struct {
    pthread_mutex_t lock, oxygenLock;
    Node *waiting;
    sem_t arrived, done;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    pthread_mutex_init(&obj->lock, NULL);
    pthread_mutex_init(&obj->oxygenLock, NULL);
    obj->waiting = NULL;
    sem_init(&obj->arrived, 0, 0);
    sem_init(&obj->done, 0, 0);
    return obj;
}

void hydrogen(H2O *obj)
{
    Node *me = calloc(1, sizeof(Node));
    sem_init(&me->go, 0, 0);
    pthread_mutex_lock(&obj->lock);
    me->next = obj->waiting;
    obj->waiting = me;
    pthread_mutex_unlock(&obj->lock);
    sem_post(&obj->arrived);
    sem_wait(&me->go);
    releaseHydrogen();
    sem_post(&obj->done);
    sem_destroy(&me->go);
    free(me);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->oxygenLock);
    sem_wait(&obj->arrived);
    sem_wait(&obj->arrived);
    pthread_mutex_lock(&obj->lock);
    Node *first = obj->waiting;
    Node *second = first->next;
    obj->waiting = second->next;
    pthread_mutex_unlock(&obj->lock);
    sem_post(&first->go);
    sem_post(&second->go);
    releaseOxygen();
    sem_wait(&obj->done);
    sem_wait(&obj->done);
    pthread_mutex_unlock(&obj->oxygenLock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}
