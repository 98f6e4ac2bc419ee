/* One oxygen at a time collects two hydrogens, lets them go, and waits for them. */
/* expect: pass */
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

sem_t leader, here, go, done;

void h2oCreate(void)
{
    sem_init(&leader, 0, 1);
    sem_init(&here, 0, 0);
    sem_init(&go, 0, 0);
    sem_init(&done, 0, 0);
}

void hydrogen(void)
{
    sem_post(&here);
    sem_wait(&go);
    releaseHydrogen();
    sem_post(&done);
}

void oxygen(void)
{
    sem_wait(&leader);
    for (int i = 0; i < 2; i++)
        sem_wait(&here);
    for (int i = 0; i < 2; i++)
        sem_post(&go);
    releaseOxygen();
    for (int i = 0; i < 2; i++)
        sem_wait(&done);
    sem_post(&leader);
}
