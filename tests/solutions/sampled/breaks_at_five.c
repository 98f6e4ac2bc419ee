/* The generation wraps at the fifth molecule, which breaks composition. */
#include <sched.h>
#include <stdatomic.h>

void releaseHydrogen(void);
void releaseOxygen(void);

atomic_uint nh, no, done;
void hydrogen(void)
{
    unsigned gen = atomic_fetch_add_explicit(&nh, 1, memory_order_relaxed) / 2;
    while (atomic_load_explicit(&done, memory_order_acquire) / 3 % 4 != gen % 4)
        sched_yield();
    releaseHydrogen();
    atomic_fetch_add_explicit(&done, 1, memory_order_release);
}
void oxygen(void)
{
    unsigned gen = atomic_fetch_add_explicit(&no, 1, memory_order_relaxed);
    while (atomic_load_explicit(&done, memory_order_acquire) / 3 % 4 != gen % 4)
        sched_yield();
    releaseOxygen();
    atomic_fetch_add_explicit(&done, 1, memory_order_release);
}
