/* Why a file cannot be run, and the line to show for it. */
#ifndef UI_WORKBENCH_REJECTION_H
#define UI_WORKBENCH_REJECTION_H

#include "ui/workbench/sources.h"

struct rejection {
    size_t file;   /* among the sources; it may be a header */
    int line;      /* 0 if no line is to blame */
    char *remark;  /* what is wrong at that line; NULL with no line */
    char *reason;  /* the loader's error, without the file's folder */
    char *details; /* the compiler's own message; may be NULL */
};

/* `file` is the one that the loader was given. `diagnostics` may be NULL. */
struct rejection rejection_make(const struct sources *sources, size_t file, const char *error,
                                const char *diagnostics);
void rejection_clear(struct rejection *rejection);

#endif
