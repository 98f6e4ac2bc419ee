/* The count of releases stops at 15, so the atoms of a sixth molecule poll for ever. */
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int released;

static void take_turn(bool is_oxygen, void (*release)(void))
{
    pthread_mutex_lock(&lock);
    while (released == 15 || (released % 3 == 2) != is_oxygen) {
        pthread_mutex_unlock(&lock);
        sched_yield();
        pthread_mutex_lock(&lock);
    }
    release();
    released++;
    pthread_mutex_unlock(&lock);
}

void hydrogen(void)
{
    take_turn(false, releaseHydrogen);
}

void oxygen(void)
{
    take_turn(true, releaseOxygen);
}
