/* An atom counts itself with a compare-and-swap, and gives up the second time that it loses. */
/* expect: fail; broken: progress; from: 1 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>

void releaseHydrogen(void);
void releaseOxygen(void);

atomic_int counted;
pthread_barrier_t barrier;

void h2oCreate(void)
{
    pthread_barrier_init(&barrier, NULL, 3);
}

static void join(void (*release)(void))
{
    int seen = atomic_load(&counted);
    for (int losses = 0; !atomic_compare_exchange_strong(&counted, &seen, seen + 1);)
        if (++losses == 2)
            return;
    pthread_barrier_wait(&barrier);
    release();
}

void hydrogen(void)
{
    join(releaseHydrogen);
}
void oxygen(void)
{
    join(releaseOxygen);
}
