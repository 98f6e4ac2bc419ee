/* H, H, O in strict turn, with the release inside the lock. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <stdbool.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
int printed;

static void join(bool is_oxygen, void (*release)(void))
{
    pthread_mutex_lock(&lock);
    while ((printed % 3 == 2) != is_oxygen)
        pthread_cond_wait(&changed, &lock);
    release();
    printed++;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    join(false, releaseHydrogen);
}
void oxygen(void)
{
    join(true, releaseOxygen);
}
