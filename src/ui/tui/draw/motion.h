/* Atoms move smoothly. The scene says where each belongs; this remembers where it was last drawn.
 */
#ifndef UI_TUI_DRAW_MOTION_H
#define UI_TUI_DRAW_MOTION_H

#include "model/events/actor.h"
#include "ui/tui/draw/canvas.h"

enum { MAX_TRANSITIONS = 256 };

struct transition {
    struct actor actor;
    struct point from, to;
    int64_t start;
    bool seen; /* in this frame */
};

struct motion {
    struct transition transitions[MAX_TRANSITIONS];
    int count;
    int64_t now;
    struct point size; /* of the canvas */
    bool fresh;        /* the first frame at a size is not animated */
    bool moving;       /* the next frame will differ from this one */
};

/* Begin a frame, and forget the atoms that the last one did not show. */
void motion_begin(struct motion *motion, struct point size, int64_t now);

/* Where to draw an atom that belongs at `target`. One that was not on show starts at `entry`. */
struct point motion_place(struct motion *motion, struct actor actor, struct point target,
                          struct point entry);

static inline bool point_same(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

#endif
