/* It prints its atoms, and never calls a release. */
/* expect: error; says: never calls.*--bond 7 */
static sem_t seats_h, seats_o;
static pthread_barrier_t trio;
static void show(char c)
{
    putchar(c);
}
void *h2oCreate(void)
{
    sem_init(&seats_h, 0, 2);
    sem_init(&seats_o, 0, 1);
    pthread_barrier_init(&trio, 0, 3);
    return 0;
}
void hydrogen(void)
{
    sem_wait(&seats_h);
    pthread_barrier_wait(&trio);
    show('H');
    sem_post(&seats_h);
}
void oxygen(void)
{
    sem_wait(&seats_o);
    pthread_barrier_wait(&trio);
    show('O');
    sem_post(&seats_o);
}
