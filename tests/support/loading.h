/* Loading scenarios from text, and comparing them. A failure fails the running test. */
#ifndef SUPPORT_LOADING_H
#define SUPPORT_LOADING_H

#include "model/scenario/scenario.h"
#include "support/test.h"

/* barrier and no-gates. */
extern const char *const loading_strategies[];

/* The origin is "s.yaml". `overrides` may be NULL. */
struct scenario *loading_parse(const char *text, const struct overrides *overrides);

/* The error must begin with `start` and have `part` in it. */
void loading_refuse(const char *text, const struct overrides *overrides, const char *start,
                    const char *part);

void assert_error_has(const struct error *error, const char *part);
void assert_scenarios_equal(const struct scenario *a, const struct scenario *b);

struct spelling {
    char text[1024];
};

/* The first `most` arrivals, as in "HHO". */
struct spelling loading_arrivals(const struct scenario *scenario, size_t most);

#endif
