/* The atom that completes a molecule still uses a counter after it has let the oxygen go, and the
 * oxygen gives up the mutex without waiting for it. */
/* expect: fail; broken: race; from: 2 */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t mutex, queue[2];
int waiting[2], matched;

void h2oCreate(void)
{
    sem_init(&mutex, 0, 1);
    sem_init(&queue[0], 0, 0);
    sem_init(&queue[1], 0, 0);
}

static void join(int kind)
{
    sem_wait(&mutex);
    waiting[kind]++;
    if (waiting[0] >= 2 && waiting[1] >= 1) {
        waiting[0] -= 2;
        waiting[1]--;
        sem_post(&queue[0]);
        sem_post(&queue[0]);
        sem_post(&queue[1]);
        matched++;
    } else {
        sem_post(&mutex);
    }
    sem_wait(&queue[kind]);
}

void hydrogen(void)
{
    join(0);
    releaseHydrogen();
}

void oxygen(void)
{
    join(1);
    releaseOxygen();
    sem_post(&mutex);
}
