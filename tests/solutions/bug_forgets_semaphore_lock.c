/* A semaphore guards the count, but the oxygen once forgets to take it. */
/* expect: fail; broken: race; from: 1 */
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static sem_t guard, gate_h, gate_o;
static int seen;
void *h2oCreate(void)
{
    sem_init(&guard, 0, 1);
    sem_init(&gate_h, 0, 2);
    sem_init(&gate_o, 0, 1);
    return 0;
}
static void reopen(void)
{
    sem_wait(&guard);
    if (seen == 3) {
        seen = 0;
        sem_post(&gate_h);
        sem_post(&gate_h);
        sem_post(&gate_o);
    }
    sem_post(&guard);
}
void hydrogen(void)
{
    reopen();
    sem_wait(&gate_h);
    releaseHydrogen();
    sem_wait(&guard);
    seen++;
    sem_post(&guard);
    reopen();
}
void oxygen(void)
{
    reopen();
    sem_wait(&gate_o);
    releaseOxygen();
    seen++;
    reopen();
}
