/* A running solution's variables, by the names that its source gives them. `base` is where its
 * image is, and `object` what h2oCreate returned. The first two functions read its memory. */
#ifndef PROGRAM_LOADER_VARIABLES_H
#define PROGRAM_LOADER_VARIABLES_H

#include "program/api/parts.h"
#include "program/loader/solution_private.h"

void variables_list(const struct solution *solution, const char *base, const void *object,
                    struct parts *parts);

/* By way of the object or a global. Each of these names is empty if there is none. */
struct variable_name variables_name(const struct solution *solution, const char *base,
                                    const void *object, const void *address);

/* The name of the file's own function at this offset in its code, or NULL. */
const char *variables_function(const struct solution *solution, size_t offset);

/* For the part at `wanted` of a local that is at `address`. */
struct variable_name variables_name_in(Dwarf_Die *local, const char *address, const char *wanted);

/* The same for the block that the local `pointer` points to. */
struct variable_name variables_name_through(Dwarf_Die *pointer, const char *block, size_t size,
                                            const char *wanted);

#endif
