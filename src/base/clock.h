/* The real clock, in microseconds. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

/* Since some fixed moment; it never goes back. */
int64_t clock_now(void);

struct timespec clock_span(int64_t micros);

#endif
