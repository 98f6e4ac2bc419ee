/* The text of a user's file. */
#ifndef PROGRAM_LOADER_SOURCE_H
#define PROGRAM_LOADER_SOURCE_H

#include "base/error.h"

/* Without what editors and web pages add: a byte order mark, carriage returns, no-break and
 * zero-width spaces. For the caller to free; NULL if it is no C source. */
char *source_read(const char *path, struct error *error);

/* For a screen, and for the caller to free. */
char *source_display(const char *text);

/* One line, counted from 1 and cut to fit. It is empty if there is no such line. */
struct source_line {
    char text[256];
};
struct source_line source_line(const char *text, int number);

/* The first line that an extended regular expression matches, or 0. */
int source_line_matching(const char *text, const char *pattern);

/* These are worth asking only of a file that does not compile as C. The first two give a line, or
 * 0: of a Markdown fence, and of a #define of releaseHydrogen or releaseOxygen. */
int source_fence(const char *text);
int source_release_macro(const char *text);
bool source_is_cpp(const char *text);

/* The language that it looks like and the name to give it, to follow "it looks like"; or NULL. */
const char *source_other_language(const char *text);

#endif
