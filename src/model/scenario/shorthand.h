/* Between the YAML that people write and the longhand that the schema spells out.
 * Both return text for the caller to free, or NULL. `size` is given and returned. */
#ifndef MODEL_SCENARIO_SHORTHAND_H
#define MODEL_SCENARIO_SHORTHAND_H

#include <stddef.h>

#include "base/error.h"

/* Checks every key and shape, and marks each scalar with its position. An empty list gains one
 * blank entry, so that it differs from an absent one. Errors begin "line:column: ". */
char *shorthand_expand(const char *text, size_t *size, struct error *error);

char *shorthand_abridge(const char *longhand, size_t *size, struct error *error);

#endif
