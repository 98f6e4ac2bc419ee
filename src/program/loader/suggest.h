/* Guesses which options a file needs, from its names and from who calls whom. A guess is only ever
 * printed. */
#ifndef PROGRAM_LOADER_SUGGEST_H
#define PROGRAM_LOADER_SUGGEST_H

#include "program/loader/solution_private.h"

#define LOG_COMMAND "h2oviz check LOG --match '([HO]) [0-9]+: creating'"

/* Add to the error the command that would probably work, or else which options there are. The file
 * has been compiled, and need not have been linked with its atoms. Returns false. */
bool suggest_options(const struct solution *solution, struct error *error);

/* Add to a refusal the way to judge a file that no search can take, if this is one. */
void suggest_log(const char *path, const char *text, struct error *error);

#endif
