/* The compiler as a process: $CC or cc, or $CXX or c++, without a shell, in a folder that is thrown
 * away. */
#ifndef PROGRAM_LOADER_COMPILER_H
#define PROGRAM_LOADER_COMPILER_H

#include <limits.h>
#include <stdint.h>

#include "base/temporary.h"

struct compiler {
    struct temporary folder;
    bool cpp;
    bool interruptible; /* the program had not been interrupted when this was opened */
    int64_t deadline;   /* for all its runs together */
};

struct compiler_path {
    char text[PATH_MAX + NAME_MAX];
};

/* REJECTED: it exited with an error. DID_NOT_RUN: it could not start, ran out of time or was
 * interrupted. */
enum compiler_result { COMPILER_SUCCEEDED, COMPILER_REJECTED, COMPILER_DID_NOT_RUN };

bool compiler_open(struct compiler *compiler, struct error *error);
void compiler_close(struct compiler *compiler);

struct compiler_path compiler_file(const struct compiler *compiler, const char *name);

bool compiler_write(const struct compiler *compiler, const char *name, const char *text,
                    struct error *error);

/* `options` are split at spaces, and the NULL-terminated `arguments` are passed as they are.
 * *output is what it printed, for the caller to free. Only COMPILER_DID_NOT_RUN sets the error. */
enum compiler_result compiler_run(const struct compiler *compiler, const char *options,
                                  const char *const *arguments, char **output, struct error *error);

/* The same for any other command line, run in the folder. Its stdout goes to `output_file` there.
 * `advice` ends the error if the program is missing. */
enum compiler_result compiler_run_inside(const struct compiler *compiler, const char *line,
                                         const char *output_file, const char *advice,
                                         char **messages, struct error *error);

#endif
