/* Which lines of two C sources differ, leaving aside comments, spacing and blank lines. */
#ifndef UI_SESSION_LINE_DIFF_H
#define UI_SESSION_LINE_DIFF_H

#include <stdbool.h>

/* Sets each of `differs` to an array for the caller to free, indexed by line number from 1. A line
 * differs if it is outside a longest common subsequence of the two texts' lines. */
void line_diff(const char *const texts[2], bool *differs[2]);

#endif
