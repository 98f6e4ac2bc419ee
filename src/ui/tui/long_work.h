/* The panel that shows a long branch's progress and cancels it. A branch runs within the key that
 * asked for it, so this has the terminal until it ends. */
#ifndef UI_TUI_BRANCHING_H
#define UI_TUI_BRANCHING_H

#include "ui/tui/app.h"
#include "ui/tui/terminal.h"

enum { MOST_KEYS_AHEAD = 64 };

/* All but the first three start zeroed. */
struct branching {
    struct app *app;
    const struct terminal *terminal;
    const struct theme *theme;
    int64_t began, next_frame;
    int keys[MOST_KEYS_AHEAD]; /* typed meanwhile, oldest first */
    int key_count;
};

struct meter branching_meter(struct branching *branching);

/* As terminal_key(), but first those that were typed during a branch. */
int branching_key(struct branching *branching);

#endif
