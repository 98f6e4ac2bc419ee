/* First come, first served: each atom queues a node from the heap, and waits on its semaphore. */
/* expect: pass */
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

struct node {
    struct node *next;
    sem_t go;
};
struct queue {
    struct node *head, *tail;
    int length;
};
static struct queue queues[2];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int bonding;

static void wake(struct queue *queue)
{
    struct node *node = queue->head;
    queue->head = node->next;
    if (--queue->length == 0)
        queue->tail = NULL;
    sem_post(&node->go);
}

static void match(void)
{
    if (bonding || queues[0].length < 2 || queues[1].length < 1)
        return;
    bonding = 3;
    wake(&queues[0]);
    wake(&queues[0]);
    wake(&queues[1]);
}

static void join(struct queue *queue, void (*release)(void))
{
    struct node *node = malloc(sizeof *node);
    node->next = NULL;
    sem_init(&node->go, 0, 0);
    pthread_mutex_lock(&lock);
    if (queue->tail)
        queue->tail->next = node;
    else
        queue->head = node;
    queue->tail = node;
    queue->length++;
    match();
    pthread_mutex_unlock(&lock);
    sem_wait(&node->go);
    release();
    pthread_mutex_lock(&lock);
    sem_destroy(&node->go);
    free(node);
    bonding--;
    match();
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    join(&queues[0], releaseHydrogen);
}
void oxygen(void)
{
    join(&queues[1], releaseOxygen);
}
