/* Permits, and a reusable barrier made of two turnstiles that each thread passes on. */
/* expect: pass */
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t h, o, mutex, turnstile, turnstile2;
int count;

void h2oCreate(void)
{
    sem_init(&h, 0, 2);
    sem_init(&o, 0, 1);
    sem_init(&mutex, 0, 1);
    sem_init(&turnstile, 0, 0);
    sem_init(&turnstile2, 0, 1);
}

static void pass(sem_t *gate)
{
    sem_wait(gate);
    sem_post(gate);
}

static void bond(sem_t *permit, void (*release)(void))
{
    sem_wait(permit);
    sem_wait(&mutex);
    if (++count == 3) {
        sem_wait(&turnstile2);
        sem_post(&turnstile);
    }
    sem_post(&mutex);
    pass(&turnstile);
    release();
    sem_wait(&mutex);
    if (--count == 0) {
        sem_wait(&turnstile);
        sem_post(&turnstile2);
    }
    sem_post(&mutex);
    pass(&turnstile2);
    sem_post(permit);
}

void hydrogen(void)
{
    bond(&h, releaseHydrogen);
}
void oxygen(void)
{
    bond(&o, releaseOxygen);
}
