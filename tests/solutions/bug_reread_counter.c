/* The counter is read again after it is written, and may have changed by then. */
/* expect: fail; broken: race, progress, boundary; from: 1; molecules: 2 */
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static sem_t room, pair;
static int tally;
void *h2oCreate(void)
{
    sem_init(&room, 0, 2);
    sem_init(&pair, 0, 0);
    return 0;
}
void hydrogen(void)
{
    sem_wait(&room);
    releaseHydrogen();
    tally = tally + 1;
    if ((tally & 1) == 0)
        sem_post(&pair);
}
void oxygen(void)
{
    sem_wait(&pair);
    releaseOxygen();
    sem_post(&room);
    sem_post(&room);
}
