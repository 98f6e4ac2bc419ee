#include "base/clock.h"

#include "base/duration.h"

enum { NANOS_PER_MICRO = 1000 };

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec / NANOS_PER_MICRO;
}

struct timespec clock_span(int64_t micros)
{
    return (struct timespec){ .tv_sec = micros / SECOND,
                              .tv_nsec = micros % SECOND * NANOS_PER_MICRO };
}
