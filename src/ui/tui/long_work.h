/* The panel that shows the progress of a long branch or load, and cancels it. Such work runs within
 * the key that asked for it, so this has the terminal until it ends. */
#ifndef UI_TUI_LONG_WORK_H
#define UI_TUI_LONG_WORK_H

#include "ui/tui/app.h"
#include "ui/tui/terminal.h"

enum { MOST_KEYS_AHEAD = 64 };

/* All but the first three start zeroed. */
struct long_work {
    struct app *app;
    const struct terminal *terminal;
    const struct theme *theme;
    int64_t began, next_frame;
    int keys[MOST_KEYS_AHEAD]; /* typed meanwhile, oldest first */
    int key_count;
};

struct meter long_work_meter(struct long_work *work);

/* As terminal_key(), but first those that were typed during long work. */
int long_work_key(struct long_work *work);

#endif
