/* A run's recent events, and the scene and timeline at a cursor among them. It keeps at least
 * REWIND_STEPS, in segments that each begin with a copy of both. */
#ifndef UI_SESSION_HISTORY_H
#define UI_SESSION_HISTORY_H

#include "ui/scene/timeline.h"
#include "ui/session/session.h"

enum { SEGMENT_STEPS = 2048, SEGMENTS = REWIND_STEPS / SEGMENT_STEPS + 3 };

/* What the events up to some step add up to. */
struct snapshot {
    struct scene *scene;
    struct timeline timeline;
};

struct history {
    uint64_t first, cursor, last;       /* steps; only history.c writes them */
    bool following;                     /* the cursor moves on as steps are recorded */
    struct snapshot *live;              /* at `last` */
    struct snapshot *past;              /* at `cursor`; NULL while that is `last` */
    struct segment *segments[SEGMENTS]; /* a ring */
};

/* Takes the scene, which has had no events. */
struct history *history_new(struct scene *scene);
void history_free(struct history *history);

/* The cursor stays where it is, unless that step is forgotten. */
void history_record(struct history *history, const struct event *event);

/* Clamps to what is recorded. */
void history_seek(struct history *history, uint64_t step);

/* The cursor will follow whatever is recorded next, until the next seek. */
void history_follow(struct history *history);

const struct snapshot *history_at_cursor(const struct history *history);

/* The events of a step that is recorded, valid until the next is. */
const struct event *history_step(const struct history *history, uint64_t step, size_t *count);

#endif
