/* The screen for two strategies: a column each, over one narration. */
#ifndef UI_TUI_SIDE_BY_SIDE_H
#define UI_TUI_SIDE_BY_SIDE_H

#include "ui/tui/view.h"

/* As view_draw(), which it is for a frame with no second strategy. Keys act on `view` alone, and
 * `second_view` follows it. */
bool side_by_side_draw(struct view *view, struct view *second_view, const struct frame *frame,
                       const struct canvas *screen);

#endif
