/* Times as people write them. Every time in the program is in microseconds. */
#ifndef BASE_DURATION_H
#define BASE_DURATION_H

#include <stdint.h>

#include "base/error.h"

enum { MILLISECOND = 1000, SECOND = 1000 * MILLISECOND };

#define LONGEST_DELAY (INT64_C(86400) * SECOND)
#define LATEST_CLOCK (INT64_C(10000000) * LONGEST_DELAY)

struct duration_text {
    char text[32];
};

/* A number with us, ms or s, with or without a space. A bare number is milliseconds.
 * At most LONGEST_DELAY, so that sums of delays stay far from overflow. */
bool duration_parse(const char *text, int64_t *micros, struct error *error);

/* The same for a reading of a run's clock, which may be as late as LATEST_CLOCK. */
bool duration_parse_clock(const char *text, int64_t *micros, struct error *error);

/* Exact, and read back by duration_parse: "600ms", "1.5s", "250us". */
struct duration_text duration_format(int64_t micros);

#endif
