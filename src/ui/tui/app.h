/* The interactive screen's state, and what keys do to it. */
#ifndef UI_TUI_APP_H
#define UI_TUI_APP_H

#include "ui/tui/panels/panel.h"
#include "ui/tui/player.h"

struct app {
    struct session *session;
    struct player player;
    struct view view;
    struct panel panel;
    bool start_paused;
    bool quit;
};

void app_key(struct app *app, int key);

/* The panes, and any panel over them. `now` is the animation's clock. */
void app_draw(struct app *app, const struct canvas *screen, int64_t now);

/* Show a message until the next key. */
void app_say(struct app *app, enum hue hue, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The session holds a new run: forget the old one's picture. */
void app_begin_run(struct app *app, bool playing);

#endif
