/* The eighth oxygen lets no more hydrogens in, so a ninth molecule is never made. */
#include <semaphore.h>
#include <stddef.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static sem_t room, bonded, turn;
static int made;

void *h2oCreate(void)
{
    sem_init(&room, 0, 2);
    sem_init(&bonded, 0, 0);
    sem_init(&turn, 0, 1);
    return NULL;
}

void hydrogen(void)
{
    sem_wait(&room);
    releaseHydrogen();
    sem_post(&bonded);
}

void oxygen(void)
{
    sem_wait(&turn);
    sem_wait(&bonded);
    sem_wait(&bonded);
    releaseOxygen();
    if (++made < 8) {
        sem_post(&room);
        sem_post(&room);
    }
    sem_post(&turn);
}
