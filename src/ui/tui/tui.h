#ifndef UI_TUI_TUI_H
#define UI_TUI_TUI_H

#include "ui/course/course.h"
#include "ui/course/progress.h"
#include "ui/workbench/workbench.h"

struct tui_options {
    bool paused, ascii;
    bool pick; /* open with the lesson picker */
    double speed;
    const struct course *course;
    struct progress *progress;
    struct workbench_options workbench;
};

/* Owns the terminal until the user quits, and restores it. False, with the reason, if there is
 * no terminal that it can draw on. */
bool tui_run(struct session *session, const struct tui_options *options, struct error *error);

#endif
