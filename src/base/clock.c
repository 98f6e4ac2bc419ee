#include "base/clock.h"

#include <stdatomic.h>

#include "base/duration.h"
#include "base/memory.h"

/* One word, so that it is read whole. If positive, the clock is paused at that reading. Otherwise
 * it is what to add to the system's clock. */
static _Atomic int64_t unshared, *adjustment = &unshared;

static int64_t system_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND * NANOS_PER_MICRO + now.tv_nsec;
}

int64_t clock_nanos(void)
{
    int64_t before, now;
    do {
        before = *adjustment;
        now = before > 0 ? before : system_nanos() + before;
    } while (*adjustment != before); /* a pause came between the two readings */
    return now;
}

int64_t clock_now(void)
{
    return clock_nanos() / NANOS_PER_MICRO;
}

struct timespec clock_span(int64_t micros)
{
    return (struct timespec){ .tv_sec = micros / SECOND,
                              .tv_nsec = micros % SECOND * NANOS_PER_MICRO };
}

void clock_share(void)
{
    adjustment = memory_shared(sizeof *adjustment);
}

void clock_pause(void)
{
    *adjustment = clock_nanos();
}

void clock_resume(void)
{
    *adjustment -= system_nanos();
}
