/* A condition for each element, with a signal for each ticket. */
/* expect: pass */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t called[2] = { PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER };
int waiting[2], tickets[2], bonding;

static void call_next(void)
{
    if (bonding || waiting[0] < 2 || waiting[1] < 1)
        return;
    bonding = 3;
    for (int i = 0; i < 3; i++) {
        waiting[i / 2]--;
        tickets[i / 2]++;
        pthread_cond_signal(&called[i / 2]);
    }
}

static void join(int kind, void (*release)(void))
{
    pthread_mutex_lock(&lock);
    waiting[kind]++;
    call_next();
    while (tickets[kind] == 0)
        pthread_cond_wait(&called[kind], &lock);
    tickets[kind]--;
    pthread_mutex_unlock(&lock);
    release();
    pthread_mutex_lock(&lock);
    bonding--;
    call_next();
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    join(0, releaseHydrogen);
}
void oxygen(void)
{
    join(1, releaseOxygen);
}
