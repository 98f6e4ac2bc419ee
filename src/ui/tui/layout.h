/* Where the panes go. That depends on the terminal's size, the scenario and the user's keys, and
 * never on the step, so that rows stay still. Rectangles include their borders, which neighbours
 * share. The header lies over the top border. */
#ifndef UI_TUI_LAYOUT_H
#define UI_TUI_LAYOUT_H

#include "ui/tui/view.h"

enum { LEAST_COLUMNS = 40, LEAST_ROWS = 10 };

struct screen_layout {
    struct rect panes[PANE_COUNT]; /* of no width if dropped */
};

struct screen_layout layout_plan(const struct frame *frame, const struct view *view, int width,
                                 int height);

/* Outline each rectangle that has a width, and join the lines where they meet. */
void layout_draw_borders(const struct canvas *canvas, const struct rect *rects, int count);

#endif
