/* Finding a name among the known ones, with a hint when it is a near miss. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stddef.h>

#include "base/error.h"

/* The index of `name` in `known`, which ends with NULL. Letter case is ignored, and '_' is '-'.
 * Otherwise -1, and an error such as: unknown strategy "barier"; did you mean "barrier"? */
int names_find(const char *const *known, const char *name, const char *what, struct error *error);

/* The same search, with no error. */
int names_index(const char *const *known, const char *name);

/* The known name that `name` is most likely a slip for; NULL if none is close. */
const char *names_nearest(const char *const *known, const char *name);

#endif
