/* The C compiler as a process: $CC or cc, without a shell, in a folder that is thrown away. */
#ifndef PROGRAM_LOADER_COMPILER_H
#define PROGRAM_LOADER_COMPILER_H

#include <limits.h>
#include <stdint.h>

#include "base/error.h"

struct tool {
    char folder[PATH_MAX];
    int64_t deadline; /* for all its runs together */
};

struct tool_path {
    char text[PATH_MAX + NAME_MAX];
};

enum tool_result { TOOL_SUCCEEDED, TOOL_COMPLAINED, TOOL_BROKE };

bool tool_open(struct tool *tool, struct error *error);
void tool_close(const struct tool *tool);

struct tool_path tool_file(const struct tool *tool, const char *name);

/* `options` are split at spaces, and the NULL-terminated `arguments` are passed as they are.
 * *output is what it printed, for the caller to free. Only TOOL_BROKE sets the error. */
enum tool_result tool_run(const struct tool *tool, const char *options,
                          const char *const *arguments, char **output, struct error *error);

#endif
