/* What `verify --save FOLDER/` leaves for the author of a file: a page, and any failure. */
#ifndef CLI_REPORT_FEEDBACK_H
#define CLI_REPORT_FEEDBACK_H

#include "cli/report/proof.h"

/* Whether --save names a folder: it ends with a slash, or is one. */
bool feedback_wanted(const char *save);

/* A name for the files of each path, made from all of the path, and all different. The caller frees
 * the list and its names. */
char **feedback_names(const char *const *paths, int count);

struct feedback {
    const char *folder, *name;
    const struct subject_report *report;
    const struct scenario *failure; /* NULL unless it failed */
    const char *diagnostics;        /* the compiler's; may be NULL */
};

/* Write NAME.txt and, for a failure, NAME.yaml. An earlier failure under that name is removed. */
bool feedback_write(const struct feedback *feedback, struct error *error);

#endif
