/* Each atom draws a ticket and spins until its turn comes. */
/* expect: pass; broken: quorum, spin */
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

void releaseHydrogen(void);
void releaseOxygen(void);

typedef struct {
    atomic_int hydrogens, oxygens, turn;
} H2O;

H2O *h2oCreate()
{
    H2O *obj = (H2O *)calloc(1, sizeof(H2O));
    return obj;
}

void hydrogen(H2O *obj)
{
    int ticket = atomic_fetch_add(&obj->hydrogens, 1);
    while (atomic_load(&obj->turn) != ticket / 2 * 3 + ticket % 2)
        sched_yield();
    releaseHydrogen();
    obj->turn++;
}

void oxygen(H2O *obj)
{
    int ticket = atomic_fetch_add(&obj->oxygens, 1);
    while (atomic_load(&obj->turn) != ticket * 3 + 2)
        sched_yield();
    releaseOxygen();
    obj->turn++;
}

void h2oFree(H2O *obj)
{
    free(obj);
}
