/* The timeline pane. Its cost depends on its size, and not on the run's length or its queue. */
#ifndef UI_TUI_PANES_TIMELINE_H
#define UI_TUI_PANES_TIMELINE_H

#include "ui/tui/view.h"

void timeline_draw(const struct canvas *canvas, const struct frame *frame, struct actor picked);

/* Drawn over the pane's top border. */
void timeline_draw_legend(const struct canvas *edge, const struct timeline *timeline);

#endif
