/* The screen's own panes, drawn at 80x24 on a terminal that is a temporary file. The key
 * bar is left out: nobody who sees an export can press its keys. */
#ifndef UI_EXPORT_OFFSCREEN_H
#define UI_EXPORT_OFFSCREEN_H

#include "ui/export/formats.h"
#include "ui/tui/view.h"

enum { OFFSCREEN_COLUMNS = 80, OFFSCREEN_ROWS = 24, PICTURE_ROWS = OFFSCREEN_ROWS - 1 };

#define OFFSCREEN_TERM "screen-256color"

struct offscreen {
    FILE *terminal_file; /* what curses sends to the terminal */
    SCREEN *screen;
    WINDOW *picture;
    struct theme theme;
    struct view view, second_view;
};

/* `terminal` names a terminfo entry. */
bool offscreen_open(struct offscreen *offscreen, const char *terminal, bool ascii,
                    struct error *error);
void offscreen_close(struct offscreen *offscreen);

/* Draw the step at the cursor into `picture`. `now` is the animation's clock. */
void offscreen_draw(struct offscreen *offscreen, const struct export_run *run,
                    enum playback playback, int64_t now);

/* The bytes that bring a terminal from the previous call to `picture`, for the caller to free. */
char *offscreen_read_output(struct offscreen *offscreen, struct error *error);

#endif
