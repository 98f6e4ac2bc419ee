/* The count of hydrogens is never set. It must not be taken for 0. */
/* expect: fail; broken: crash; from: 1 */
static pthread_mutex_t oxygenLock;
static sem_t permits, done;

void hydrogen(void)
{
    sem_wait(&permits);
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    int finished;
    pthread_mutex_lock(&oxygenLock);
    sem_post(&permits);
    sem_post(&permits);
    releaseOxygen();
    for (; finished < 2; finished++)
        sem_wait(&done);
    pthread_mutex_unlock(&oxygenLock);
}
