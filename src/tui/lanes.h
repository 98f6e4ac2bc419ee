/* The timeline pane. Its cost depends on its size, and not on the run's length or its queue. */
#ifndef TUI_LANES_H
#define TUI_LANES_H

#include "tui/view.h"

void lanes_draw(const struct canvas *canvas, const struct frame *frame, struct actor picked);

/* Drawn over the pane's top border. */
void lanes_draw_legend(const struct canvas *edge, const struct timeline *timeline);

#endif
