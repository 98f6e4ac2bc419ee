/* All the state is in one atomic word, which an atom changes by compare-and-swap. */
/* expect: pass; broken: quorum; molecules: 1 */
#include <sched.h>
#include <stdatomic.h>

void releaseHydrogen(void);
void releaseOxygen(void);

enum { H = 1, O = 4, DONE = 8 };
atomic_uint s;
static void enter(unsigned one, unsigned mask, unsigned full)
{
    unsigned v = s;
    for (;;) {
        if ((v & mask) == full) {
            sched_yield();
            v = s;
            continue;
        }
        if (atomic_compare_exchange_weak(&s, &v, v + one))
            return;
    }
}
static void leave(void)
{
    if (atomic_fetch_add(&s, DONE) / DONE == 2)
        s = 0;
}
void hydrogen(void)
{
    enter(H, 3, 2);
    releaseHydrogen();
    leave();
}
void oxygen(void)
{
    enter(O, 4, 4);
    releaseOxygen();
    leave();
}
