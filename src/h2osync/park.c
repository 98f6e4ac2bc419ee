#include "h2osync/park.h"

#include <errno.h>
#include <linux/futex.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* In a client built with ThreadSanitizer, these tell it that a wake-up orders
 * two threads: it cannot see this file's atomics. Elsewhere they are NULL. */
void tsan_acquire(void *address) __asm__("__tsan_acquire")
    __attribute__((weak));
void tsan_release(void *address) __asm__("__tsan_release")
    __attribute__((weak));

enum { WATCHING, ASLEEP, UNPARKED };

enum {
    YIELDS = 24,             /* each costs the waiter about a microsecond */
    LOST_SLICE_NS = 1000000, /* a longer yield gave the core to a busy thread */
    LONGEST_PAUSE_NS = 1000000000,
};

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* One slow yield may be chance. Another as soon as yielding is tried again is
 * not, so the pause grows. */
static void pause_yielding(struct lot *lot, int64_t began, int64_t now)
{
    const int64_t until = atomic_load(&lot->paused_until);
    int64_t pause = atomic_load(&lot->pause);
    if (began < until)
        return;
    pause = began - until < LOST_SLICE_NS ? 4 * pause : LOST_SLICE_NS / 4;
    pause = pause < LONGEST_PAUSE_NS ? pause : LONGEST_PAUSE_NS;
    atomic_store(&lot->pause, pause);
    atomic_store(&lot->paused_until, now + pause);
}

/* A turn that comes within microseconds costs far less this way than by a sleep
 * and a wake-up. Beside a busy thread it is the other way round. */
static void yield_briefly(struct lot *lot, struct spot *spot)
{
    int64_t before = now_ns();
    if (before < atomic_load(&lot->paused_until))
        return;
    for (int i = 0; i < YIELDS && atomic_load(&spot->state) == WATCHING; i++) {
        sched_yield();
        const int64_t after = now_ns();
        if (after - before > LOST_SLICE_NS) {
            pause_yielding(lot, before, after);
            return;
        }
        before = after;
    }
}

bool h2osync_park(struct lot *lot, struct spot *spot, bool soon,
                  const struct timespec *deadline)
{
    if (soon && atomic_load(&spot->state) == WATCHING)
        yield_briefly(lot, spot);
    uint32_t expected = WATCHING;
    atomic_compare_exchange_strong(&spot->state, &expected, ASLEEP);

    const int callers_errno = errno;
    bool late = deadline && deadline->tv_sec < 0;
    while (!late && atomic_load(&spot->state) == ASLEEP)
        late = syscall(SYS_futex, &spot->state, FUTEX_WAIT_BITSET_PRIVATE,
                       ASLEEP, deadline, NULL, FUTEX_BITSET_MATCH_ANY) != 0 &&
               errno == ETIMEDOUT;
    errno = callers_errno;
    const bool unparked = atomic_load(&spot->state) == UNPARKED;
    if (unparked && tsan_acquire)
        tsan_acquire(spot);
    return unparked;
}

void h2osync_unpark(struct spot *spot)
{
    if (tsan_release)
        tsan_release(spot);
    /* The kernel uses only the address. If it has been reused, its new sleeper
     * just looks again. */
    if (atomic_exchange(&spot->state, UNPARKED) == ASLEEP)
        syscall(SYS_futex, &spot->state, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}
