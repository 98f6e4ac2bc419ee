/* A condition variable on the stack is never initialized. */
/* expect: fail; broken: crash; from: 1 */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

struct node {
    pthread_cond_t cv;
    int go;
    struct node *next;
} * top;
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
sem_t here, done, gate;
void h2oCreate(void)
{
    sem_init(&here, 0, 0);
    sem_init(&done, 0, 0);
    sem_init(&gate, 0, 1);
}
void hydrogen(void)
{
    struct node me;
    me.go = 0;
    pthread_mutex_lock(&m);
    me.next = top;
    top = &me;
    sem_post(&here);
    while (!me.go)
        pthread_cond_wait(&me.cv, &m);
    pthread_mutex_unlock(&m);
    releaseHydrogen();
    sem_post(&done);
}
void oxygen(void)
{
    sem_wait(&gate);
    sem_wait(&here);
    sem_wait(&here);
    pthread_mutex_lock(&m);
    for (int i = 0; i < 2; i++) {
        top->go = 1;
        pthread_cond_signal(&top->cv);
        top = top->next;
    }
    pthread_mutex_unlock(&m);
    releaseOxygen();
    sem_wait(&done);
    sem_wait(&done);
    sem_post(&gate);
}
