/* What `verify` found, on standard output. */
#ifndef CLI_REPORT_PROOF_H
#define CLI_REPORT_PROOF_H

#include "engine/verify/verification.h"

/* One strategy or file. With RESULT_ERROR, only proof->stop is read, for the reason. */
struct subject_report {
    const char *subject;
    const struct verify_request *request;
    const struct proof *proof;
    const struct verdict *verdict;
    const struct verification *verification; /* NULL if it never began */
};

void report_proof_json(const struct subject_report *report);

/* The result, each rule, and what is assumed. */
void report_proof(const struct subject_report *report);

/* A table of several. `width` is that of the longest subject. */
void report_table_head(int width);
void report_table_row(const struct subject_report *report, int width);
/* `pointers` says that some file was C or C++. */
void report_table_foot(bool spurious, bool pointers);

/* What its `ok` rules do not exclude, though none is in doubt for it; or NULL. */
const char *report_not_checked(const struct subject_report *report);

/* Whether some rule is `ok` beside a data race, so that RACE_SPOILS must be said. */
bool report_race_spoils(const struct subject_report *report);
#define RACE_SPOILS "Fix the race first: until then, the other results depend on the compiler."

#endif
