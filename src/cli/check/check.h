/* Judge a program by the atoms that it printed, in memory that does not grow with them. */
#ifndef CLI_CHECK_CHECK_H
#define CLI_CHECK_CHECK_H

#include <regex.h>
#include <stdatomic.h>

#include "cli/check/tally.h"

struct check_setup {
    int descriptor;
    const char *name; /* for errors */
    const struct molecule *molecule;
    bool skip_other_lines;
    const regex_t *pattern;  /* if not NULL, each line that it matches is one atom */
    const atomic_bool *stop; /* once it is set, what has been read is judged */
};

struct check_result {
    struct verdict verdict;
    struct bad_group bad;
    uint64_t skipped, first_skipped; /* how many lines, and the number of the first */
};

/* False if the input cannot be read, has no atoms, or has a line that is neither atoms nor
 * skipped. */
bool check_output(const struct check_setup *setup, struct check_result *result,
                  struct error *error);

#endif
