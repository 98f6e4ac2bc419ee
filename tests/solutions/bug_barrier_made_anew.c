/* The last through the barrier makes it again, while the others may still be inside. */
/* expect: fail; broken: crash; from: 1; says: resets a barrier at line 22 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
void releaseHydrogen(void), releaseOxygen(void);
typedef struct {
    sem_t h, o;
    pthread_barrier_t b;
} H2O;
H2O *h2oCreate(void)
{
    H2O *w = calloc(1, sizeof *w);
    sem_init(&w->h, 0, 2);
    sem_init(&w->o, 0, 1);
    pthread_barrier_init(&w->b, 0, 3);
    return w;
}
static void finish(H2O *w)
{
    if (pthread_barrier_wait(&w->b) == PTHREAD_BARRIER_SERIAL_THREAD) {
        pthread_barrier_init(&w->b, 0, 3);
        sem_post(&w->h);
        sem_post(&w->h);
        sem_post(&w->o);
    }
}
void hydrogen(H2O *w)
{
    sem_wait(&w->h);
    releaseHydrogen();
    finish(w);
}
void oxygen(H2O *w)
{
    sem_wait(&w->o);
    releaseOxygen();
    finish(w);
}
