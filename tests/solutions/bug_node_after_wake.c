/* Oxygen wakes a hydrogen and then follows its node, which may have gone with its stack. Every use
 * of `next` is under the lock, so only the return itself conflicts. */
/* expect: fail; broken: crash; from: 1; says: finished function */
typedef struct Node {
    sem_t go;
    struct Node *next;
} Node;

static pthread_mutex_t lock, oxygenLock;
static Node *waiting;
static sem_t arrived, done;

void hydrogen(void)
{
    Node me;
    sem_init(&me.go, 0, 0);
    pthread_mutex_lock(&lock);
    me.next = waiting;
    waiting = &me;
    pthread_mutex_unlock(&lock);
    sem_post(&arrived);
    sem_wait(&me.go);
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    pthread_mutex_lock(&oxygenLock);
    sem_wait(&arrived);
    sem_wait(&arrived);
    pthread_mutex_lock(&lock);
    for (int i = 0; i < 2; i++) {
        sem_post(&waiting->go);
        waiting = waiting->next;
    }
    pthread_mutex_unlock(&lock);
    releaseOxygen();
    sem_wait(&done);
    sem_wait(&done);
    pthread_mutex_unlock(&oxygenLock);
}
