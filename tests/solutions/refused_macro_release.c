/* A release that is a macro leaves no call to see. */
/* expect: error; says: line 4: .*macro */
#include <stdio.h>
#define releaseHydrogen() putchar('H')
#define releaseOxygen() putchar('O')
#include <pthread.h>
#include <semaphore.h>
static sem_t a, b;
static pthread_barrier_t trio;
void *h2oCreate(void)
{
    sem_init(&a, 0, 2);
    sem_init(&b, 0, 1);
    pthread_barrier_init(&trio, 0, 3);
    return 0;
}
void hydrogen(void)
{
    sem_wait(&a);
    pthread_barrier_wait(&trio);
    releaseHydrogen();
    sem_post(&a);
}
void oxygen(void)
{
    sem_wait(&b);
    pthread_barrier_wait(&trio);
    releaseOxygen();
    sem_post(&b);
}
