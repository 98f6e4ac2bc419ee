/* libcyaml keeps no positions, so each scalar is handed to it with its place in front:
 * "12:7+HHO" began at line 12, column 7. These functions write and read that form. */
#ifndef MODEL_SCENARIO_SCALAR_H
#define MODEL_SCENARIO_SCALAR_H

#include <stdio.h>

#include "base/error.h"

struct place {
    size_t line, column; /* from 1 */
    bool verbatim;       /* the text stands there letter for letter, so offsets are columns */
};

/* Puts "line:column: " before the error's cause. Returns false. */
bool place_blame(struct place place, struct error *error);

/* As a YAML string. The text must be clean. */
void scalar_write(FILE *out, struct place place, const char *text);

const char *scalar_text(const char *scalar);

/* Blames the place of the byte at `offset` in the scalar's text. Returns false. */
bool scalar_blame(const char *scalar, size_t offset, struct error *error);

/* Whether YAML reads this text, unquoted, as no value. */
bool scalar_spells_null(const char *text);

/* Characters, not bytes, in the first `size` bytes of UTF-8. */
size_t scalar_columns(const char *text, size_t size);

#endif
