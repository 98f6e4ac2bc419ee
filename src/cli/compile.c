#include <stdlib.h>

#include "base/text.h"
#include "cli/command.h"

struct solution *command_compile(const char *path, enum solution_build build, struct error *error)
{
    char *diagnostics = NULL;
    struct solution *solution = solution_compile(path, build, &diagnostics, error);
    if (diagnostics)
        text_print(stderr, diagnostics);
    free(diagnostics);
    return solution;
}
