/* libcyaml keeps no positions, so each scalar is handed to it with its position in front:
 * "12:7+HHO" began at line 12, column 7. These functions write and read that form. */
#ifndef MODEL_SCENARIO_SCALAR_H
#define MODEL_SCENARIO_SCALAR_H

#include <stdio.h>

#include "base/error.h"

struct position {
    size_t line, column; /* from 1 */
    bool verbatim;       /* the text stands there letter for letter, so offsets are columns */
};

/* Puts "line:column: " before the error's cause. Returns false. */
bool position_error(struct position position, struct error *error);

/* Sets the error as well. */
#define REFUSE_AT(position, error, ...)                                                            \
    (error_set(error, __VA_ARGS__) || position_error(position, error))

/* As a YAML string. The text must be clean. */
void scalar_write(FILE *out, struct position position, const char *text);

const char *scalar_text(const char *scalar);

/* Its text on one line, for the caller to free; NULL if it is absent or blank. */
char *scalar_copy_line(const char *scalar);

/* As position_error(), with the position of the byte at `offset` in the scalar's text. Returns
 * false. */
bool scalar_error(const char *scalar, size_t offset, struct error *error);

/* Whether YAML reads this text, unquoted, as no value. */
bool scalar_spells_null(const char *text);

#endif
