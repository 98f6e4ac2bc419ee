/* The translation unit that the compiler reads: a copy of the user's source, so that the file's
 * name is never an argument, with what is supplied before and after it. Each is the caller's to
 * free. */
#ifndef PROGRAM_LOADER_UNIT_H
#define PROGRAM_LOADER_UNIT_H

#include "program/loader/cpp_unit.h"
#include "program/loader/solution.h"

#define UNIT_MACRO_ERROR                                                                           \
    "releaseHydrogen and releaseOxygen must be functions: a macro cannot be observed"

/* The file's names may clash with what is supplied, so each further attempt supplies less. */
enum { UNIT_C_ATTEMPTS = 6 };

/* `name` is the file's, and must be safe in a string literal. */
char *unit_for_c(const char *source, const char *name, enum solution_build build, size_t attempt);
char *unit_for_cpp(const struct cpp_unit *unit, const char *name, enum cpp_attempt attempt);

#endif
