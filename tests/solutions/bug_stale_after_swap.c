/* The limit is tested before the first swap, but not against the value that a failed one gives. */
/* expect: fail; broken: composition; from: 2 */
#include <sched.h>
#include <stdatomic.h>

static atomic_int hydrogens, oxygens, done;

static void pass(atomic_int *entered, int most, void (*release)(void))
{
    int seen = atomic_load(entered);
    while (seen >= most) {
        sched_yield();
        seen = atomic_load(entered);
    }
    while (!atomic_compare_exchange_strong(entered, &seen, seen + 1))
        continue;
    release();
    if (atomic_fetch_add(&done, 1) == 2) {
        done = 0;
        hydrogens = 0;
        oxygens = 0;
    }
}

void hydrogen(void (*release)(void))
{
    pass(&hydrogens, 2, release);
}

void oxygen(void (*release)(void))
{
    pass(&oxygens, 1, release);
}
