/* The text of a user's file. */
#ifndef PROGRAM_LOADER_SOURCE_H
#define PROGRAM_LOADER_SOURCE_H

#include "base/error.h"

/* Without what editors and web pages add: a byte order mark, carriage returns, no-break spaces.
 * For the caller to free; NULL if it is no C source. */
char *source_read(const char *path, struct error *error);

/* For a screen, and for the caller to free. */
char *source_display(const char *text);

/* Worth asking only of a file that does not compile as C. */
bool source_is_cpp(const char *text);

#endif
