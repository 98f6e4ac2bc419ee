/* Run h2oviz to its end, with no terminal. A crash or a sanitizer's report fails the test. */
#ifndef SUPPORT_COMMAND_H
#define SUPPORT_COMMAND_H

#include "support/test.h"

enum status { STATUS_PASS, STATUS_BROKEN, STATUS_USAGE, STATUS_INCONCLUSIVE };

enum output {
    OUTPUT_CAPTURED,
    OUTPUT_CLOSED_PIPE, /* its reader has gone; SIGPIPE is not counted as a crash */
    OUTPUT_FULL_DISK,
};

struct command {
    const char *const *arguments;
    const char *const *environment; /* NAME=VALUE */
    const char *input;
    const char *folder; /* by default the tests' own, which is the top of the repository */
    enum output output;
};

struct outcome {
    int status;
    char *out, *err;
};

#define RUN(...) command_run((struct command){ .arguments = LIST(__VA_ARGS__) })
#define RUN_ON(text, ...)                                                                          \
    command_run((struct command){ .input = (text), .arguments = LIST(__VA_ARGS__) })

/* A failure shows what the program printed. */
#define assert_status(outcome, wanted) outcome_check(outcome, wanted, __FILE__, __LINE__)

struct outcome command_run(struct command command);
void outcome_check(struct outcome outcome, int status, const char *file, int line);
void outcome_free(struct outcome outcome);

/* It has this status, and the pattern is in its output or its errors. Frees the outcome. */
void assert_outcome(struct outcome outcome, enum status status, const char *pattern);

#endif
