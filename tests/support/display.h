/* The screen's main loop with a stopped clock, scripted keys and no terminal. */
#ifndef SUPPORT_DISPLAY_H
#define SUPPORT_DISPLAY_H

#include <stdio.h>

#include "support/frame.h"
#include "ui/session/session.h"

struct display_request {
    const struct frame_case *wanted;
    const char *workbench; /* a file to put on the bench, or NULL */
    bool ascii;
    double speed;
    FILE *out;
};

/* For playback_run(), in tui_run()'s place. `how` is a display_request. */
bool display_show(struct session *session, const void *how, struct error *error);

#endif
