#include "h2osync/park.h"

#include <errno.h>
#include <limits.h>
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

/* False if the deadline came. */
static bool futex_wait(_Atomic uint32_t *word, uint32_t expected,
                       uint32_t bitset, const struct timespec *deadline)
{
    return syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
                   deadline, NULL, bitset) == 0 ||
           errno != ETIMEDOUT;
}

static void futex_wake(_Atomic uint32_t *word, uint32_t count, uint32_t bitset)
{
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, count, NULL, NULL,
            bitset);
}

static void sleep_alone(struct spot *spot, const struct timespec *deadline)
{
    while (atomic_load(&spot->state) == ASLEEP &&
           futex_wait(&spot->state, ASLEEP, FUTEX_BITSET_MATCH_ANY, deadline))
        continue;
}

/* The word is read before the state, and a waker writes them in the other
 * order. So the kernel refuses a sleep that would miss its wake-up. */
static void sleep_shared(struct spot *spot, const struct timespec *deadline)
{
    struct shared_futex *shared = spot->shared;
    atomic_fetch_add(&shared->sleepers, 1);
    uint32_t seen = atomic_fetch_add(&shared->word, 1) + 1;
    while (atomic_load(&spot->state) == ASLEEP &&
           futex_wait(&shared->word, seen, spot->lap, deadline))
        seen = atomic_load(&shared->word);
    atomic_fetch_sub(&shared->sleepers, 1);
}

/* Given their number, the kernel stops once it has found them, and does not
 * search the rest of a long hash chain. A sleeper that came too late to be
 * counted might take another's wake-up, so then all are woken. */
static void wake_shared(struct shared_futex *shared, uint32_t lap)
{
    const uint32_t word = atomic_fetch_add(&shared->word, 1) + 1;
    futex_wake(&shared->word, atomic_load(&shared->sleepers), lap);
    if (atomic_load(&shared->word) != word)
        futex_wake(&shared->word, INT_MAX, lap);
}

bool h2osync_park(struct lot *lot, struct spot *spot, bool soon,
                  const struct timespec *deadline)
{
    if (soon && atomic_load(&spot->state) == WATCHING)
        yield_briefly(lot, spot);
    uint32_t state = WATCHING;
    atomic_compare_exchange_strong(&spot->state, &state, ASLEEP);

    const int callers_errno = errno;
    if (state != UNPARKED && !(deadline && deadline->tv_sec < 0))
        (spot->shared ? sleep_shared : sleep_alone)(spot, deadline);
    errno = callers_errno;
    const bool unparked = atomic_load(&spot->state) == UNPARKED;
    if (unparked && tsan_acquire)
        tsan_acquire(spot);
    return unparked;
}

void h2osync_unpark(struct spot *spot, const struct spot *next)
{
    struct shared_futex *shared = spot->shared;
    const uint32_t lap = spot->lap;
    if (tsan_release)
        tsan_release(spot);
    if (atomic_exchange(&spot->state, UNPARKED) != ASLEEP)
        return;
    /* The kernel uses only the spot's address. If it has been reused, its new
     * sleeper just looks again. A `next` that is ASLEEP stays so until it is
     * unparked, and its wake-up then serves for both. */
    if (!shared)
        futex_wake(&spot->state, 1, FUTEX_BITSET_MATCH_ANY);
    else if (!next || next->shared != shared ||
             atomic_load(&next->state) != ASLEEP)
        wake_shared(shared, lap);
}
