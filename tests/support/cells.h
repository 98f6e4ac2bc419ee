/* A curses window as text that reads well in a diff. */
#ifndef SUPPORT_CELLS_H
#define SUPPORT_CELLS_H

#include "ui/tui/draw/theme.h"

/* Three blocks: the characters, a grid with a letter for each cell's style, and the letters'
 * legend. The first two number their rows. */
void cells_describe(FILE *out, WINDOW *window, const struct theme *theme);

/* The first block alone. */
void cells_print(FILE *out, WINDOW *window);

#endif
