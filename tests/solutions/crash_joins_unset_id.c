/* Oxygen joins its helper before it has started it. */
/* expect: fail; broken: crash; from: 1; says: never (started|initialized) */
#include <pthread.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static void *help(void *unused)
{
    return unused;
}

void hydrogen(void)
{
    releaseHydrogen();
}

void oxygen(void)
{
    pthread_t helper;
    pthread_join(helper, NULL);
    pthread_create(&helper, NULL, help, NULL);
    releaseOxygen();
}
