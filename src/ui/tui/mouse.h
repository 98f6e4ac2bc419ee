/* What the mouse does. Drawing records the targets (see canvas_target()), and a click does only
 * what some keys would, so nothing needs a mouse. */
#ifndef UI_TUI_MOUSE_H
#define UI_TUI_MOUSE_H

#include "ui/tui/draw/canvas.h"

struct app;

enum gesture { GESTURE_CLICK, GESTURE_WHEEL_UP, GESTURE_WHEEL_DOWN };

struct mouse_event {
    enum gesture gesture;
    struct point cell;
};

/* `targets` are those of the screen as it now stands. */
void mouse_act(struct app *app, const struct targets *targets, struct mouse_event event);

/* The key that this event presses, or KEY_NONE. */
int mouse_key(const struct targets *targets, struct mouse_event event);

#endif
