/* A temporary folder that goes however this program ends, with any process still at work in it. A
 * child process makes it, and removes it if the program has not: that covers a crash and SIGKILL.
 */
#ifndef BASE_TEMPORARY_H
#define BASE_TEMPORARY_H

#include <limits.h>

#include "base/child.h"

struct temporary {
    char path[PATH_MAX];
    struct child cleaner;
};

/* In $TMPDIR, or /tmp. Failure is an ERROR_LIMIT. */
bool temporary_open(struct temporary *folder, struct error *error);
void temporary_close(struct temporary *folder);

/* Name the process group that is writing in it; and 0 before its leader is reaped. False if the
 * folder's removal has begun. */
bool temporary_set_writer(const struct temporary *folder, pid_t group);

#endif
