/* A whole program: main() sets up, each atom gets a number, and a printf is the bond. */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
sem_t door_h, door_o;
pthread_barrier_t trio;
static void *pass(sem_t *door, char kind, long id)
{
    sem_wait(door);
    pthread_barrier_wait(&trio);
    printf("%c %ld: bonding\n", kind, id);
    sem_post(door);
    return 0;
}
void *h_atom(void *id)
{
    return pass(&door_h, 'H', (long)id);
}
void *o_atom(void *id)
{
    return pass(&door_o, 'O', (long)id);
}
int main(void)
{
    pthread_t t[6];
    sem_init(&door_h, 0, 2);
    sem_init(&door_o, 0, 1);
    pthread_barrier_init(&trio, 0, 3);
    for (long i = 0; i < 6; i++)
        pthread_create(t + i, 0, i % 3 ? h_atom : o_atom, (void *)i);
    for (int i = 0; i < 6; i++)
        pthread_join(t[i], 0);
}
