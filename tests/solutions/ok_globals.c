/* The state is in globals with static initializers, and there is no h2oFree. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t cond = PTHREAD_COND_INITIALIZER;
static int count = 0;

typedef struct {
    int unused;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    return obj;
}

void hydrogen(H2O *obj)
{
    pthread_mutex_lock(&lock);
    while (count == 2)
        pthread_cond_wait(&cond, &lock);
    releaseHydrogen();
    count++;
    pthread_cond_broadcast(&cond);
    pthread_mutex_unlock(&lock);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&lock);
    while (count != 2)
        pthread_cond_wait(&cond, &lock);
    releaseOxygen();
    count = 0;
    pthread_cond_broadcast(&cond);
    pthread_mutex_unlock(&lock);
}
