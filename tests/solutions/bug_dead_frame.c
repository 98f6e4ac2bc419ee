/* The oxygen signals a condition in a frame that may have returned, and been reused. */
/* expect: fail; broken: crash; from: 1 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>

void releaseHydrogen(void);
void releaseOxygen(void);

struct node {
    pthread_cond_t cv;
    int go;
} * waiting[2];
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
int n;
sem_t slots, here, gate;
pthread_barrier_t b;
void h2oCreate(void)
{
    sem_init(&slots, 0, 2);
    sem_init(&here, 0, 0);
    sem_init(&gate, 0, 1);
    pthread_barrier_init(&b, 0, 3);
}
static void await(void)
{
    struct node me = { PTHREAD_COND_INITIALIZER, 0 };
    pthread_mutex_lock(&m);
    waiting[n++] = &me;
    pthread_mutex_unlock(&m);
    sem_post(&here);
    pthread_mutex_lock(&m);
    while (!me.go)
        pthread_cond_wait(&me.cv, &m);
    pthread_mutex_unlock(&m);
}
static void bond(void)
{
    char line[64];
    snprintf(line, sizeof line, "H bonds");
    puts(line);
    releaseHydrogen();
    pthread_barrier_wait(&b);
}
void hydrogen(void)
{
    sem_wait(&slots);
    await();
    bond();
    sem_post(&slots);
}
void oxygen(void)
{
    sem_wait(&gate);
    sem_wait(&here);
    sem_wait(&here);
    pthread_mutex_lock(&m);
    struct node *x = waiting[0], *y = waiting[1];
    n = 0;
    x->go = y->go = 1;
    pthread_mutex_unlock(&m);
    pthread_cond_signal(&x->cv); /* x may have seen go and left await() */
    pthread_cond_signal(&y->cv);
    releaseOxygen();
    pthread_barrier_wait(&b);
    sem_post(&gate);
}
