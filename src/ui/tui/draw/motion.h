/* Atoms move smoothly. The scene says where each belongs; this remembers where it was last drawn.
 */
#ifndef UI_TUI_DRAW_MOTION_H
#define UI_TUI_DRAW_MOTION_H

#include "model/events/actor.h"
#include "ui/tui/draw/canvas.h"

enum { MAX_TRANSITIONS = 256, MAX_FLIGHTS = 16 };

struct transition {
    struct actor actor;
    struct point from, to;
    int64_t start;
    bool seen; /* in this frame */
};

/* A permit on its way to a station, or else a wake-up on its way to a sleeper. */
struct flight {
    struct point from;
    int station; /* negative for a wake-up */
    struct actor sleeper;
    int64_t start;
};

struct motion {
    struct flight flights[MAX_FLIGHTS];
    int flight_count;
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

/* Where an atom is now. False if it is not on show. */
bool motion_find(const struct motion *motion, struct actor actor, struct point *at);

/* Start a flight from an atom, if that is on show. */
void motion_launch(struct motion *motion, struct actor from, int station, struct actor sleeper);

/* Where to draw a flight that ends at `to`. */
struct point motion_fly(struct motion *motion, const struct flight *flight, struct point to);
int motion_flights_to(const struct motion *motion, int station);

static inline bool point_same(struct point a, struct point b)
{
    return a.x == b.x && a.y == b.y;
}

#endif
