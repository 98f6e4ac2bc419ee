/* From a Python or Java source to the common form, by running that language's front end. */
#ifndef PROGRAM_LOADER_FRONT_END_H
#define PROGRAM_LOADER_FRONT_END_H

#include "program/languages/form.h"
#include "program/languages/language.h"

/* NULL on failure, with an error that names the file and the line, or else with *diagnostics as
 * for solution_compile(). */
struct form *front_end_run(const struct language *language, const char *path, const char *text,
                           char **diagnostics, struct error *error);

#endif
