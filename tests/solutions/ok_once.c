/* Set-up by pthread_once, a spinlock, a thread that is joined, and pthread_exit. */
/* expect: pass; broken: quorum */
#include <pthread.h>
#include <semaphore.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_once_t once = PTHREAD_ONCE_INIT;
static pthread_spinlock_t spin;
static sem_t h, o;
static int bonded;

static void *openGate(void *gate)
{
    sem_init(gate, 0, 2);
    pthread_exit(NULL);
}

static void setUp(void)
{
    pthread_t helper;
    pthread_spin_init(&spin, 0);
    sem_init(&o, 0, 0);
    pthread_create(&helper, NULL, openGate, &h);
    pthread_join(helper, NULL);
}

void hydrogen(void)
{
    pthread_once(&once, setUp);
    sem_wait(&h);
    releaseHydrogen();
    pthread_spin_lock(&spin);
    if (++bonded == 2) {
        bonded = 0;
        sem_post(&o);
    }
    pthread_spin_unlock(&spin);
}

void oxygen(void)
{
    pthread_once(&once, setUp);
    sem_wait(&o);
    releaseOxygen();
    sem_post(&h);
    sem_post(&h);
}
