/* The shared state is a local of main(), and each atom has a struct of its own, whose
 * number is an index. */
struct shared {
    sem_t seats[2];
    pthread_barrier_t trio;
    int done[6];
};
struct atom {
    struct shared *shared;
    int number;
};

static void pass(struct atom *me, int kind)
{
    sem_wait(&me->shared->seats[kind]);
    pthread_barrier_wait(&me->shared->trio);
    kind ? releaseOxygen() : releaseHydrogen();
    sem_post(&me->shared->seats[kind]);
    me->shared->done[me->number] = 1;
}

void *hydrogen(void *me)
{
    pass(me, 0);
    return NULL;
}
void *oxygen(void *me)
{
    pass(me, 1);
    return NULL;
}

int main(void)
{
    struct shared shared;
    struct atom atoms[6];
    pthread_t threads[6];
    sem_init(&shared.seats[0], 0, 2);
    sem_init(&shared.seats[1], 0, 1);
    pthread_barrier_init(&shared.trio, NULL, 3);
    for (int i = 0; i < 6; i++) {
        atoms[i] = (struct atom){ &shared, i };
        pthread_create(&threads[i], NULL, i < 4 ? hydrogen : oxygen, &atoms[i]);
    }
    for (int i = 0; i < 6; i++)
        pthread_join(threads[i], NULL);
}
