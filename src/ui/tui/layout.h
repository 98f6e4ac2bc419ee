/* Where the panes go at a given size. Rectangles include their borders, which neighbours share. */
#ifndef UI_TUI_LAYOUT_H
#define UI_TUI_LAYOUT_H

#include "ui/tui/draw/atom.h"
#include "ui/tui/view.h"

enum { LEAST_COLUMNS = 40, LEAST_ROWS = 10 };

enum pane {
    PANE_REACTOR,
    PANE_TIMELINE,
    PANE_FINISHED,
    PANE_CODE,
    PANE_VALIDATOR,
    PANE_NARRATION,
    PANE_COUNT
};

struct screen_layout {
    struct rect panes[PANE_COUNT]; /* of no width if dropped */
    enum atom_size atom_size;
};

struct screen_layout layout_plan(const struct frame *frame, const struct view *view, int width,
                                 int height);

#endif
