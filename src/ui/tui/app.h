/* The interactive screen's state, and what keys do to it. */
#ifndef UI_TUI_APP_H
#define UI_TUI_APP_H

#include "ui/course/course.h"
#include "ui/course/progress.h"
#include "ui/tui/challenge.h"
#include "ui/tui/panels/panel.h"
#include "ui/tui/player.h"
#include "ui/tui/repair.h"

struct app {
    struct session *session;
    struct player player;
    struct view view;
    struct view second_view; /* of the strategy beside the first */
    struct panel panel;
    struct repair repair; /* with no workbench, files are not read again */
    struct challenge challenge;
    const struct course *course; /* NULL for none */
    struct progress *progress;   /* NULL only with no course */
    bool reviewing; /* the run was opened at its end, which does not count as finishing it */
    bool start_paused;
    bool quit;
};

void app_key(struct app *app, int key);

/* The panes, and any panel over them. `now` is the animation's clock. */
void app_draw(struct app *app, const struct canvas *screen, int64_t now);

/* Show a message until the next key. */
void app_say(struct app *app, enum hue hue, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The session holds a new run: forget the old one's picture. An opening note that pauses wins
 * over `playing`. */
void app_begin_run(struct app *app, bool playing);

/* The cursor was moved: pause there, and show its notes again. */
void app_moved_back(struct app *app);

#endif
