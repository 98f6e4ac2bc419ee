/* What --json prints. A `subset` is the JSON text of an object, with ' for ". An object has the
 * subset if it has each of its members; {'a':{}} asks for an empty object. */
#ifndef SUPPORT_LINES_H
#define SUPPORT_LINES_H

#include <jansson.h>

#include "support/command.h"

/* An array of the objects, one a line, for the caller to json_decref(). */
json_t *lines_parse(const char *text);

size_t lines_count(const json_t *lines, const char *subset);

/* The string under this key; empty if there is none. */
const char *lines_text(const json_t *object, const char *key);

/* The last line, which must be the only verdict. */
json_t *lines_verdict(const json_t *lines);

/* The verdict of a run that must have ended with this status. They free the outcome. */
json_t *verdict_of(struct outcome outcome, int status);
void expect_verdict(struct outcome outcome, int status, const char *subset);

#define assert_has(object, subset) lines_check(object, subset, __FILE__, __LINE__)
void lines_check(const json_t *object, const char *subset, const char *file, int line);

#endif
