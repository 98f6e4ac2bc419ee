/* A test-and-set lock guards the seats, and an atom polls for one. */
/* expect: pass; broken: quorum, spin */
#include <sched.h>
#include <stdatomic.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static atomic_flag busy = ATOMIC_FLAG_INIT;
static int seated[2], bonded;

static void lock(void)
{
    while (atomic_flag_test_and_set(&busy))
        sched_yield();
}

static void join(int kind, void (*release)(void))
{
    for (lock(); seated[kind] == 2 - kind; lock())
        atomic_flag_clear(&busy);
    seated[kind]++;
    atomic_flag_clear(&busy);
    release();
    lock();
    if (++bonded == 3)
        bonded = seated[0] = seated[1] = 0;
    atomic_flag_clear(&busy);
}

void hydrogen(void)
{
    join(0, releaseHydrogen);
}
void oxygen(void)
{
    join(1, releaseOxygen);
}
