/* Between the YAML that people write and the longhand that the schema spells out.
 * Both return text for the caller to free, and set `size` to its length. */
#ifndef MODEL_SCENARIO_SHORTHAND_H
#define MODEL_SCENARIO_SHORTHAND_H

#include "model/scenario/schema.h"

/* Checks every key and shape against the schema, because libcyaml's own errors give no position
 * and no hint, and marks each scalar with its position. An empty list gains one blank entry, so
 * that it differs from an absent one. NULL on failure; errors begin "line:column: ". */
char *shorthand_expand(const char *text, size_t *size, struct error *error);

/* A line wraps at the first chance after this column. */
enum { SHORTHAND_WIDTH = 80 };

char *shorthand_emit(const struct document *document, size_t *size);

#endif
