/* Semaphores built from a mutex and a condition, as courses without sem_t build them. */
/* expect: pass; broken: quorum */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t positive;
    int value;
} Semaphore;

#define SEMAPHORE(value)                                                                           \
    {                                                                                              \
        PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, value                                 \
    }
static Semaphore h = SEMAPHORE(2), o = SEMAPHORE(0);

static void down(Semaphore *s, int n)
{
    pthread_mutex_lock(&s->lock);
    while (s->value < n)
        pthread_cond_wait(&s->positive, &s->lock);
    s->value -= n;
    pthread_mutex_unlock(&s->lock);
}

static void up(Semaphore *s, int n)
{
    pthread_mutex_lock(&s->lock);
    s->value += n;
    pthread_cond_broadcast(&s->positive);
    pthread_mutex_unlock(&s->lock);
}

void hydrogen(void)
{
    down(&h, 1);
    releaseHydrogen();
    up(&o, 1);
}

void oxygen(void)
{
    down(&o, 2);
    releaseOxygen();
    up(&h, 2);
}
