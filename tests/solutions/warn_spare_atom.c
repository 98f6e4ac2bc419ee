/* Oxygen waits for an even number of hydrogens, so a third one holds up the first molecule. */
/* expect: pass; says: --arrivals HHHO */
static pthread_mutex_t lock, oxygenLock;
static pthread_cond_t changed;
static sem_t permits, done;
static int waiting;

void hydrogen(void)
{
    pthread_mutex_lock(&lock);
    waiting++;
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
    sem_wait(&permits);
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    pthread_mutex_lock(&oxygenLock);
    pthread_mutex_lock(&lock);
    while (waiting == 0 || waiting % 2)
        pthread_cond_wait(&changed, &lock);
    waiting -= 2;
    pthread_mutex_unlock(&lock);
    sem_post(&permits);
    sem_post(&permits);
    releaseOxygen();
    sem_wait(&done);
    sem_wait(&done);
    pthread_mutex_unlock(&oxygenLock);
}
