/* Each atom takes a number, which says which molecule it belongs to. */
/* expect: pass */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turn = PTHREAD_COND_INITIALIZER;
static unsigned next_h, next_o, released;

static void join(unsigned *next, unsigned share, void (*release)(void))
{
    pthread_mutex_lock(&lock);
    unsigned molecule = (*next)++ / share;
    pthread_cond_broadcast(&turn);
    while (released / 3 != molecule || next_h / 2 <= molecule || next_o <= molecule)
        pthread_cond_wait(&turn, &lock);
    release();
    released++;
    pthread_cond_broadcast(&turn);
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    join(&next_h, 2, releaseHydrogen);
}
void oxygen(void)
{
    join(&next_o, 1, releaseOxygen);
}
