/* Random numbers, the time and an id reach only sleeps and output. */
/* expect: pass */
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
    sem_wait(&h);
    usleep(rand() % 1000);
    pthread_barrier_wait(&b);
    releaseHydrogen();
    pthread_barrier_wait(&b);
    sem_post(&h);
}
void oxygen(void)
{
    sem_wait(&o);
    pthread_barrier_wait(&b);
    printf("%ld %d\n", (long)time(NULL), (int)pthread_self());
    releaseOxygen();
    pthread_barrier_wait(&b);
    sem_post(&o);
}
