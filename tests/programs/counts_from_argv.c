/* main() takes its counts from its arguments, draws the kinds, and gives each atom a number on the
 * heap. The baton is passed as in the textbook, and each atom calls bond(). */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

sem_t mutex, hydroQueue, oxyQueue;
pthread_barrier_t barrier;
int hydrogen, oxygen;

void bond(char kind, int id)
{
    printf("%c%d\n", kind, id);
    usleep(rand() % 100);
}

static int try_to_form(void)
{
    if (hydrogen < 2 || oxygen < 1)
        return 0;
    hydrogen -= 2;
    oxygen -= 1;
    sem_post(&hydroQueue);
    sem_post(&hydroQueue);
    sem_post(&oxyQueue);
    return 1;
}

void *HydrogenThread(void *arg)
{
    int id = *(int *)arg;
    free(arg);
    sem_wait(&mutex);
    hydrogen++;
    if (!try_to_form())
        sem_post(&mutex);
    sem_wait(&hydroQueue);
    bond('H', id);
    pthread_barrier_wait(&barrier);
    pthread_exit(NULL);
}

void *OxygenThread(void *arg)
{
    int id = *(int *)arg;
    free(arg);
    sem_wait(&mutex);
    oxygen++;
    if (!try_to_form())
        sem_post(&mutex);
    sem_wait(&oxyQueue);
    bond('O', id);
    pthread_barrier_wait(&barrier);
    sem_post(&mutex);
    return NULL;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fprintf(stderr, "usage: %s ATOMS\n", argv[0]);
        exit(1);
    }
    int n = atoi(argv[1]);
    pthread_t *threads = malloc(n * sizeof *threads);
    srand(time(NULL));
    sem_init(&mutex, 0, 1);
    sem_init(&hydroQueue, 0, 0);
    sem_init(&oxyQueue, 0, 0);
    pthread_barrier_init(&barrier, NULL, 3);
    for (int i = 0; i < n; i++) {
        int *id = malloc(sizeof *id);
        *id = i;
        if (rand() % 3)
            pthread_create(&threads[i], NULL, HydrogenThread, id);
        else
            pthread_create(&threads[i], NULL, OxygenThread, id);
        usleep(rand() % 1000);
    }
    sleep(5);
    sem_destroy(&mutex);
    return 0;
}
