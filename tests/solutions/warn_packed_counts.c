/* Three counts share one atomic word. An atom reads it afresh after each failed swap. */
/* expect: pass; broken: quorum, spin; molecules: 3 */
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>

union counts {
    struct {
        uint8_t entered[2], done;
    };
    uint32_t all;
};

static _Atomic uint32_t shared;

static void enter(int kind, int most)
{
    for (;;) {
        union counts old = { .all = atomic_load(&shared) }, next = old;
        next.entered[kind]++;
        if (old.entered[kind] == most)
            sched_yield();
        else if (atomic_compare_exchange_weak(&shared, &old.all, next.all))
            return;
    }
}

static void leave(void)
{
    union counts old = { .all = atomic_load(&shared) }, next;
    do {
        next = old;
        if (++next.done == 3)
            next.all = 0;
    } while (!atomic_compare_exchange_weak(&shared, &old.all, next.all));
}

void hydrogen(void (*release)(void))
{
    enter(0, 2);
    release();
    leave();
}

void oxygen(void (*release)(void))
{
    enter(1, 1);
    release();
    leave();
}
