/* The picture of a design: each place at which a thread can wait, with the threads that are there.
 * Its cost depends on its size, and not on the length of any queue. */
#ifndef UI_TUI_PICTURE_PICTURE_H
#define UI_TUI_PICTURE_PICTURE_H

#include "ui/scene/design.h"
#include "ui/tui/draw/motion.h"

struct frame;

enum { MAX_TOKENS = MAX_TRANSITIONS, MAX_TALLIES = 4 * MAX_STATIONS };

enum token_size { TOKEN_SYMBOL, TOKEN_LINE, TOKEN_NARROW, TOKEN_BIG, TOKEN_LARGE, TOKEN_HUGE };

/* A thread as it is drawn. */
struct token {
    struct actor actor;
    int station;
    enum token_size size;
    struct rect rect; /* where it comes to rest */
    int entry;        /* the column from which it comes, if it was not on show */
    bool wrong;       /* it spoils a group */
};

/* Threads for which there is no room, drawn as a number. */
struct tally {
    int station; /* NO_STATION for those of several */
    size_t count;
    struct rect rect;
};

/* What a picture remembers from frame to frame. It starts zeroed. */
struct picture {
    struct motion motion;
    uint64_t step;
    struct point origin; /* in the window */
    struct token tokens[MAX_TOKENS];
    struct tally tallies[MAX_TALLIES];
    int token_count, tally_count;
};

/* Fills a canvas of any size. The number of `picked` is 0 if no thread is picked. */
void picture_draw(struct picture *picture, const struct canvas *canvas, const struct frame *frame,
                  struct actor picked);

/* In place of picture_draw(), for a frame that leaves the picture out. */
void picture_hide(struct picture *picture);

/* Whether the next frame will differ from the last, though the run stands still. */
bool picture_moving(const struct picture *picture);

/* The thread last drawn at a cell of the window. Its number is 0 if there is none. */
struct actor picture_thread_at(const struct picture *picture, struct point cell);

#endif
