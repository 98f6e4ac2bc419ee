/* The workbench on the screen: what its news does to the app, and the keys that it takes. */
#ifndef UI_TUI_REPAIR_H
#define UI_TUI_REPAIR_H

#include "base/embedded.h"
#include "ui/tui/keys.h"
#include "ui/workbench/workbench.h"

struct app;

struct repair {
    struct workbench *bench;
    bool watching; /* a verdict's page was put aside, to watch a run */
    char *command; /* an editor, for the main loop to run and free; or NULL */
};

/* Whether a page with the source and a report stands in the run's place. */
bool repair_shows_page(const struct app *app);

void repair_update(struct app *app, int64_t now);

/* Put a file on the bench. */
void repair_open(struct app *app, const char *path);

/* False leaves the key to do as usual. */
bool repair_key(struct app *app, struct key_match match);

/* `status` is the editor's, as a shell gives it. */
void repair_edited(struct app *app, int status);

/* The exercise that is `distance` on from the one on the bench, or NULL. */
const struct embedded *repair_exercise(const struct app *app, int distance);

#endif
