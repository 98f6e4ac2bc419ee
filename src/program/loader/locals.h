/* Names for the memory that no global leads to: a thread's locals, and the blocks it allocates. */
#ifndef PROGRAM_LOADER_LOCALS_H
#define PROGRAM_LOADER_LOCALS_H

#include "program/libc/frames.h"
#include "program/loader/variables.h"

/* "node.ready of H1", or "me->next of H2" for a block that H2 allocated and held in `me`. Else it
 * is `global`, the name by way of a global, unless that is empty. */
struct variable_name locals_name(const struct solution *solution, const struct name_query *query,
                                 struct variable_name global);

/* Where each local of a fixed size lies in its frame. For the caller to free. */
struct local_variable *locals_list(const struct solution *solution);

#endif
