/* The real clock, in microseconds. It leaves out the time for which Ctrl-Z had the program stopped,
 * so no time limit runs out meanwhile. */
#ifndef BASE_CLOCK_H
#define BASE_CLOCK_H

#include <stdint.h>
#include <time.h>

enum { NANOS_PER_MICRO = 1000 };

/* Since some fixed moment; it never goes back. Until the first pause it is CLOCK_MONOTONIC. */
int64_t clock_now(void);
int64_t clock_nanos(void);

struct timespec clock_span(int64_t micros);

/* Make pauses apply to the children that are forked from now on. */
void clock_share(void);

/* In pairs. Safe in a signal handler. */
void clock_pause(void);
void clock_resume(void);

#endif
