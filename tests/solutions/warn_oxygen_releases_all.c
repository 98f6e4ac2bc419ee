/* The oxygen releases all three, and any two hydrogens then leave. */
/* expect: pass; broken: own-release */
static pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static int queued, tickets;
void hydrogen(void)
{
    pthread_mutex_lock(&m);
    queued++;
    pthread_cond_broadcast(&changed);
    while (!tickets)
        pthread_cond_wait(&changed, &m);
    tickets--;
    pthread_mutex_unlock(&m);
}
void oxygen(void)
{
    pthread_mutex_lock(&m);
    while (queued < 2)
        pthread_cond_wait(&changed, &m);
    queued -= 2;
    releaseHydrogen();
    releaseHydrogen();
    releaseOxygen();
    tickets += 2;
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&m);
}
