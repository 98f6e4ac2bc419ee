/* tv_nsec is not normalized, but the wait is tried again until it succeeds. */
/* expect: pass; broken: spin; says: tv_nsec */
sem_t h, o;
pthread_barrier_t b;
void h2oCreate(void)
{
    sem_init(&h, 0, 2);
    sem_init(&o, 0, 1);
    pthread_barrier_init(&b, 0, 3);
}
void hydrogen(void)
{
    struct timespec t;
    do {
        clock_gettime(CLOCK_REALTIME, &t);
        t.tv_nsec += 500000000;
    } while (sem_timedwait(&h, &t) == -1);
    pthread_barrier_wait(&b);
    releaseHydrogen();
    pthread_barrier_wait(&b);
    sem_post(&h);
}
void oxygen(void)
{
    sem_wait(&o);
    pthread_barrier_wait(&b);
    releaseOxygen();
    pthread_barrier_wait(&b);
    sem_post(&o);
}
