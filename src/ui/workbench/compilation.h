/* The user's files being compiled on a thread of their own, so that the screen keeps answering. */
#ifndef UI_WORKBENCH_COMPILATION_H
#define UI_WORKBENCH_COMPILATION_H

#include "program/loader/solution.h"

enum { OWN_FILE, COMPARED_FILE, USERS_FILES };

struct compiled_files {
    struct solution *files[USERS_FILES]; /* NULL where no path was given */
    int rejected;                        /* the first that did not compile, or USERS_FILES */
    struct error error;                  /* why */
    char *diagnostics;                   /* the compiler's own words, or NULL */
};

struct compilation;

/* Copies its arguments. Each path may be NULL. */
struct compilation *compilation_start(char *const paths[USERS_FILES], const struct shape *shape,
                                      enum solution_build build, struct error *error);

/* Readable once compilation_finish() will not wait. */
int compilation_descriptor(const struct compilation *compilation);

/* Waits for it, and frees it. The caller owns the result. */
struct compiled_files compilation_finish(struct compilation *compilation);

void compiled_files_free(struct compiled_files *compiled);

#endif
