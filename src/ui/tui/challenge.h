/* Playing a challenge: the user is the scheduler, and nothing moves but by a key. */
#ifndef UI_TUI_CHALLENGE_H
#define UI_TUI_CHALLENGE_H

#include "ui/tui/board.h"

struct app;

struct challenge {
    struct adviser *adviser; /* NULL unless the run on show is a challenge */
    const char *record;      /* its name in the progress file; NULL if it is not kept there */
    struct board board;
    struct actor picked; /* unlike the view's, it may have yet to arrive */
    bool hint_is_picked; /* the hinted move has been picked, and the user may pick another */
};

/* The session holds a new run, which may be no challenge. */
void challenge_begin(struct app *app);
void challenge_end(struct app *app);

/* Bring the board up to date with the run and the search. NULL unless it is a challenge. */
const struct board *challenge_update(struct app *app);

/* Readable when challenge_update() has news; otherwise -1. */
int challenge_descriptor(const struct app *app);

/* False leaves the key to its usual meaning. */
bool challenge_key(struct app *app, int key);

#endif
