/* Permits and a barrier, with each atom given a number to print. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t seats[2];
pthread_barrier_t barrier;
pthread_mutex_t print_lock = PTHREAD_MUTEX_INITIALIZER;
int numbers[2], lines;

void h2oCreate(void)
{
    sem_init(&seats[0], 0, 2);
    sem_init(&seats[1], 0, 1);
    pthread_barrier_init(&barrier, NULL, 3);
}

static void join(int kind, void (*release)(void))
{
    pthread_mutex_lock(&print_lock);
    int id = ++numbers[kind];
    printf("%d: %c %d started\n", ++lines, "HO"[kind], id);
    pthread_mutex_unlock(&print_lock);
    sem_wait(&seats[kind]);
    pthread_barrier_wait(&barrier);
    release();
    printf("%c %d bonded\n", "HO"[kind], id);
    pthread_barrier_wait(&barrier);
    sem_post(&seats[kind]);
}

void hydrogen(void)
{
    join(0, releaseHydrogen);
}
void oxygen(void)
{
    join(1, releaseOxygen);
}
