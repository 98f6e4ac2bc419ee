/* The first atom to arrive initializes the monitor. */
/* expect: pass; broken: quorum */
#include <pthread.h>

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_mutex_t mutex;
static pthread_cond_t changed;
static int step;

static void setUp(void)
{
    pthread_mutex_init(&mutex, NULL);
    pthread_cond_init(&changed, NULL);
}

static void take(int isOxygen, void (*release)(void))
{
    pthread_once(&once, setUp);
    pthread_mutex_lock(&mutex);
    while ((step == 2) != isOxygen)
        pthread_cond_wait(&changed, &mutex);
    release();
    step = (step + 1) % 3;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&mutex);
}

void hydrogen(void (*releaseHydrogen)(void))
{
    take(0, releaseHydrogen);
}

void oxygen(void (*releaseOxygen)(void))
{
    take(1, releaseOxygen);
}
