/* The local header of ok_local_header.c. */
#ifndef WATER_H
#define WATER_H

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

#define HYDROGENS 2

typedef struct {
    sem_t h, o;
    pthread_barrier_t barrier;
} H2O;

void releaseHydrogen(void);
void releaseOxygen(void);

#endif
