/* What `check` makes of some bytes. */
#ifndef SUPPORT_READING_H
#define SUPPORT_READING_H

#include "cli/check/check.h"

enum lines { STRICT, SKIPPING };

struct reading {
    bool judged;
    struct check_result result;
    struct error error; /* calls the input "out" */
};

struct reading reading_of(const struct molecule *molecule, enum lines lines, const char *bytes,
                          size_t size);
struct reading reading_of_log(const struct molecule *molecule, const regex_t *pattern,
                              const char *bytes, size_t size);

#endif
