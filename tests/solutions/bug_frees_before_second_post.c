/* The oxygen posts twice to each hydrogen's node, which may be freed after the first post. */
/* expect: fail; broken: race, crash; from: 1 */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
sem_t here, *waiting[8];
int count;

void hydrogen(void)
{
    sem_t *go = malloc(sizeof *go);
    sem_init(go, 0, 0);
    pthread_mutex_lock(&lock);
    waiting[count++] = go;
    pthread_mutex_unlock(&lock);
    sem_post(&here);
    sem_wait(go);
    releaseHydrogen();
    free(go);
}

void oxygen(void)
{
    for (int i = 0; i < 2; i++) {
        sem_wait(&here);
        pthread_mutex_lock(&lock);
        sem_t *go = waiting[--count];
        pthread_mutex_unlock(&lock);
        sem_post(go);
        sem_post(go);
    }
    releaseOxygen();
}
