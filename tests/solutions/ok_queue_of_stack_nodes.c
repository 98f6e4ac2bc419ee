/* First come, first served: each atom queues a node from its stack, with a condition of its own. */
/* expect: pass */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

struct node {
    struct node *next;
    pthread_cond_t cv;
    int go;
};
struct queue {
    struct node *head, *tail;
    int n;
} hq, oq;
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
int bonding;
static void wake(struct queue *q)
{
    struct node *x = q->head;
    q->head = x->next;
    q->n--;
    x->go = 1;
    pthread_cond_signal(&x->cv);
}
static void match(void)
{
    if (!bonding && hq.n >= 2 && oq.n) {
        bonding = 3;
        wake(&hq);
        wake(&hq);
        wake(&oq);
    }
}
static void join(struct queue *q, void (*release)(void))
{
    struct node me, *p = &me;
    p->next = NULL;
    p->go = 0;
    pthread_cond_init(&p->cv, NULL);
    pthread_mutex_lock(&m);
    if (q->head)
        q->tail->next = p;
    else
        q->head = p;
    q->tail = p;
    q->n++;
    match();
    while (!p->go)
        pthread_cond_wait(&p->cv, &m);
    pthread_mutex_unlock(&m);
    pthread_cond_destroy(&p->cv);
    release();
    pthread_mutex_lock(&m);
    bonding--;
    match();
    pthread_mutex_unlock(&m);
}
void hydrogen(void)
{
    join(&hq, releaseHydrogen);
}
void oxygen(void)
{
    join(&oq, releaseOxygen);
}
