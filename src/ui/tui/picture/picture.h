/* The picture of a design: each place at which a thread can wait, with the threads that are there. */
#ifndef UI_TUI_PICTURE_PICTURE_H
#define UI_TUI_PICTURE_PICTURE_H

#include "ui/tui/draw/motion.h"

struct frame;
struct scene;

/* What a picture remembers from frame to frame. It starts zeroed. */
struct picture {
    struct motion motion;
};

/* The rows that it can use well at this width, which are at most `most_rows`. */
int picture_rows(const struct scene *scene, int width, int most_rows);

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
