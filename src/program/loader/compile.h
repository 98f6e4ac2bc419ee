/* From a user's source to a shared object that links to nothing: each import is ours to fill. */
#ifndef PROGRAM_LOADER_COMPILE_H
#define PROGRAM_LOADER_COMPILE_H

#include "program/loader/solution.h"

struct compiled {
    char *name;         /* of the user's file, as the assembly and the debug information have it */
    bool cpp;           /* it was compiled as C++ */
    char *preprocessed; /* NULL for that, and for SOLUTION_VERSION_1 */
    char *assembly;     /* as the compiler wrote it */
    bool rewritten;     /* by instrument() */
    bool unguarded;     /* it is C, and flow/guards.c could not add to its locals */
    struct transfer *transfers; /* that the rewritten code names by number */
    char *object;
    size_t object_size;
};

/* `compiled` starts zeroed; free it even on failure. The error does not name the file.
 * `roots` names the functions to keep, with all that they reach, and ends with NULL. */
bool compile(const char *path, const char *source, const char *const *roots,
             enum solution_build build, struct compiled *compiled, char **diagnostics,
             struct error *error);
void compiled_free(const struct compiled *compiled);

#endif
