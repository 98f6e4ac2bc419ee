/* The symbols of a C++ file, as the Itanium ABI spells them. */
#ifndef PROGRAM_LOADER_MANGLING_H
#define PROGRAM_LOADER_MANGLING_H

#include <stdbool.h>

#include "program/api/program.h"

/* Whether it names a function of the standard library, ours or libstdc++'s. */
bool mangling_is_library(const char *symbol);

/* Whether that is in std::__quiet, whose functions announce their own accesses. */
bool mangling_is_quiet(const char *symbol);

/* "std::thread::join", without templates or parameters. A C name stays as it is. */
struct variable_name mangling_readable(const char *symbol);

/* The assembly with its global functions under their plain names, as in C, unless a name is
 * overloaded or taken. For the caller to free. */
char *mangling_undo(const char *assembly);

#endif
