/* No locks: an atom takes a number, and spins until its molecule's turn. */
/* expect: pass; broken: quorum, spin */
#include <sched.h>
#include <stdatomic.h>

void releaseHydrogen(void);
void releaseOxygen(void);

static atomic_uint next_h, next_o, released;

static void join(unsigned molecule, void (*release)(void))
{
    while (atomic_load(&released) / 3 != molecule)
        sched_yield();
    release();
    atomic_fetch_add(&released, 1);
}

void hydrogen(void)
{
    join(atomic_fetch_add(&next_h, 1) / 2, releaseHydrogen);
}
void oxygen(void)
{
    join(atomic_fetch_add(&next_o, 1), releaseOxygen);
}
