/* One signal for two kinds of waiter: with enough of them, the wrong kind is woken. */
/* expect: fail; broken: progress; ok: composition, race; from: 4 */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t c = PTHREAD_COND_INITIALIZER;
static int left[2] = { 2, 1 };
static void take(int k)
{
    pthread_mutex_lock(&m);
    while (!left[k])
        pthread_cond_wait(&c, &m);
    if (k)
        releaseOxygen();
    else
        releaseHydrogen();
    if (--left[k] + left[!k] == 0)
        left[0] = 2, left[1] = 1;
    pthread_cond_signal(&c);
    pthread_mutex_unlock(&m);
}
void hydrogen(void)
{
    take(0);
}
void oxygen(void)
{
    take(1);
}
