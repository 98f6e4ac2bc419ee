/* Each molecule gathers on a condition variable of its own. The last atom to come destroys it,
 * which waits for the others to leave, and so may free it. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
void releaseHydrogen(void), releaseOxygen(void);
static sem_t h, o;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t *complete;
static int gathered, made;
void h2oCreate(void)
{
    sem_init(&h, 0, 2);
    sem_init(&o, 0, 1);
}
static void gather(void)
{
    pthread_mutex_lock(&lock);
    const int mine = made;
    if (gathered == 0)
        complete = calloc(1, sizeof *complete);
    if (++gathered == 3) {
        gathered = 0;
        made++;
        pthread_cond_broadcast(complete);
        pthread_cond_destroy(complete);
        free(complete);
    }
    while (made == mine)
        pthread_cond_wait(complete, &lock);
    pthread_mutex_unlock(&lock);
}
void hydrogen(void)
{
    sem_wait(&h);
    releaseHydrogen();
    gather();
    sem_post(&h);
}
void oxygen(void)
{
    sem_wait(&o);
    releaseOxygen();
    gather();
    sem_post(&o);
}
