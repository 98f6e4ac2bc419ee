/* A failure that `verify` found, told to the author: its steps, their lines, and who is stuck. */
#ifndef CLI_REPORT_FAILURE_H
#define CLI_REPORT_FAILURE_H

#include <jansson.h>

#include "cli/report/proof.h"

/* Of proof->reported. `failure` is the scenario that runs into it. */
void report_failure(const struct subject_report *report, const struct scenario *failure);
json_t *report_failure_json(const struct subject_report *report);

/* Where `progress` is broken: each thread's line, and what it waits for. */
void report_stuck(FILE *out, const struct subject_report *report, const char *indent);
json_t *report_stuck_json(const struct subject_report *report);

#endif
