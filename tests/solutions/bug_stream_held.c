/* A hydrogen holds stdout across the barrier, so its partner cannot print. */
/* expect: fail; broken: progress; from: 1 */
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
    flockfile(stdout);
    printf("%ld H in\n", (long)time(NULL));
    pthread_barrier_wait(&b);
    funlockfile(stdout);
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
