/* The screen's own panes, drawn at 80x24 on a terminal that is a temporary file. The function
 * bar is left out: nobody who sees an export can press its keys. */
#ifndef EXPORT_STUDIO_H
#define EXPORT_STUDIO_H

#include "export/formats.h"
#include "tui/view.h"

enum { STUDIO_COLUMNS = 80, STUDIO_ROWS = 24, PICTURE_ROWS = STUDIO_ROWS - 1 };

#define STUDIO_TERM "screen-256color"

struct studio {
    const struct reel *reel;
    FILE *tape; /* what curses sends to the terminal */
    SCREEN *screen;
    WINDOW *picture;
    struct theme theme;
    struct view view;
};

bool studio_open(struct studio *studio, const struct reel *reel, struct error *error);
void studio_close(struct studio *studio);

/* Draw the step at the cursor into `picture`. `now` is the animation's clock. */
void studio_draw(struct studio *studio, enum playback playback, int64_t now);

/* The bytes that bring a terminal from the last take to `picture`, for the caller to free. */
char *studio_take(struct studio *studio, struct error *error);

#endif
