/* A running solution's variables, by the names that its source gives them. `base` is where its
 * image is, and `object` what h2oCreate returned. Both functions read its memory. */
#ifndef PROGRAM_LOADER_VARIABLES_H
#define PROGRAM_LOADER_VARIABLES_H

#include "program/api/parts.h"
#include "program/loader/solution_private.h"

void variables_list(const struct solution *solution, const char *base, const void *object,
                    struct parts *parts);

struct variable_name variables_name(const struct solution *solution, const char *base,
                                    const void *object, const void *address);

#endif
