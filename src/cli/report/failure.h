/* A failure that `verify` found, told to the author: its steps, their lines, and who is stuck. */
#ifndef CLI_REPORT_FAILURE_H
#define CLI_REPORT_FAILURE_H

#include <jansson.h>

#include "cli/report/proof.h"

/* A sentence of the narration. Only a step's first has a line, and that may be 0. */
struct told_step {
    uint64_t step;
    const char *sentence;
    bool first;
    int line;
};

/* Of proof->reported. `failure` is the scenario that runs into it. */
void report_steps(const struct subject_report *report, const struct scenario *failure,
                  void (*tell)(void *context, const struct told_step *told), void *context);
void report_failure(const struct subject_report *report, const struct scenario *failure);
json_t *report_failure_json(const struct subject_report *report);

/* Where `progress` is broken: each thread's line, and what it waits for. */
void report_stuck(FILE *out, const struct subject_report *report, const char *indent);
json_t *report_stuck_json(const struct subject_report *report);

#endif
