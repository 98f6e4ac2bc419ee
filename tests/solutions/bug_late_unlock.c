/* A mutex stands in for a semaphore. Oxygen's spare unlock does nothing while the gate is open, but
 * once a hydrogen has shut it, it lets a second one at the counter. */
/* expect: fail; broken: race; from: 1 */
static pthread_mutex_t gate, oxygenLock;
static sem_t permits, done;
static int bonded;

void hydrogen(void)
{
    sem_wait(&permits);
    pthread_mutex_lock(&gate);
    bonded = !bonded;
    pthread_mutex_unlock(&gate);
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    pthread_mutex_lock(&oxygenLock);
    sem_post(&permits);
    sem_post(&permits);
    pthread_mutex_unlock(&gate);
    releaseOxygen();
    sem_wait(&done);
    sem_wait(&done);
    pthread_mutex_unlock(&oxygenLock);
}
