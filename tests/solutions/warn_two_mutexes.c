/* One condition is waited on with two mutexes at once. */
/* expect: pass; broken: quorum; says: two mutexes */
pthread_mutex_t a = PTHREAD_MUTEX_INITIALIZER, b = PTHREAD_MUTEX_INITIALIZER;
pthread_cond_t c = PTHREAD_COND_INITIALIZER;
atomic_int n;
void hydrogen(void)
{
    pthread_mutex_lock(&a);
    while (n == 2)
        pthread_cond_wait(&c, &a);
    releaseHydrogen();
    n++;
    pthread_mutex_unlock(&a);
    pthread_mutex_lock(&b);
    pthread_cond_broadcast(&c);
    pthread_mutex_unlock(&b);
}
void oxygen(void)
{
    pthread_mutex_lock(&b);
    while (n != 2)
        pthread_cond_wait(&c, &b);
    releaseOxygen();
    n = 0;
    pthread_mutex_unlock(&b);
    pthread_mutex_lock(&a);
    pthread_cond_broadcast(&c);
    pthread_mutex_unlock(&a);
}
