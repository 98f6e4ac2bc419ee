/* A whole program: it defines the release functions, prints, and has its own main. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void releaseHydrogen()
{
    printf("H");
    fflush(stdout);
}

void releaseOxygen()
{
    printf("O");
    fflush(stdout);
}

typedef struct {
    sem_t h, done;
    pthread_mutex_t lock;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)malloc(sizeof(H2O));
    sem_init(&obj->h, 0, 2);
    sem_init(&obj->done, 0, 0);
    pthread_mutex_init(&obj->lock, NULL);
    puts("ready");
    return obj;
}

void hydrogen(H2O *obj)
{
    sem_wait(&obj->h);
    releaseHydrogen();
    sem_post(&obj->done);
}

void oxygen(H2O *obj)
{
    pthread_mutex_lock(&obj->lock);
    fprintf(stderr, "oxygen waits for %d hydrogens\n", 2);
    sem_wait(&obj->done);
    sem_wait(&obj->done);
    releaseOxygen();
    sem_post(&obj->h);
    sem_post(&obj->h);
    pthread_mutex_unlock(&obj->lock);
}

void h2oFree(H2O *obj)
{
    free(obj);
}

void *hydrogenThread(void *arg)
{
    hydrogen(arg);
    return NULL;
}

void *oxygenThread(void *arg)
{
    oxygen(arg);
    return NULL;
}

int main(void)
{
    const char *water = "OOHHHH";
    pthread_t threads[6];
    H2O *obj = h2oCreate();
    for (size_t i = 0; i < strlen(water); i++)
        pthread_create(&threads[i], NULL, water[i] == 'H' ? hydrogenThread : oxygenThread, obj);
    for (size_t i = 0; i < strlen(water); i++)
        pthread_join(threads[i], NULL);
    h2oFree(obj);
    printf("\n");
    return 0;
}
