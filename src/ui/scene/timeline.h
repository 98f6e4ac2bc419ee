/* What each thread was doing, and when: a scene's changes folded into lanes. It is a plain value
 * of fixed size, so it forgets: first the lanes that finished long ago, then the back of a long
 * queue. A thread whose lane was dropped gets a new one when it next moves. */
#ifndef UI_SCENE_TIMELINE_H
#define UI_SCENE_TIMELINE_H

#include "base/duration.h"
#include "ui/scene/scene.h"

enum { TIMELINE_LANES = 128, TIMELINE_SPANS = 2048, TIMELINE_GROUPS = 128 };

/* Where two fall in one cell, the later in this list is the one to show. */
enum lane_phase {
    LANE_BONDED,   /* and its thread has yet to return */
    LANE_RETURNED, /* its thread has, and leaves the release to another */
    LANE_ASLEEP,
    LANE_RUNNABLE,
    LANE_ADMITTED,
    LANE_BONDING,
    LANE_OVERLAP, /* bonding while a member of another group is */
    LANE_PHASES,
};

extern const char *const timeline_phase_names[LANE_PHASES];

struct moment {
    uint64_t step;
    int64_t micros;
};

enum lane_fate { FATE_ALIVE, FATE_RETURNED, FATE_CANCELLED };

struct lane {
    struct actor actor;
    uint64_t serial; /* rises as lanes open */
    uint64_t group;  /* from 1; 0 before its release */
    enum lane_fate fate;
    enum lane_phase phase;
    struct moment opened, released;
    struct moment changed; /* when it entered `phase`, or met its fate */
};

struct interval {
    uint64_t serial; /* of its lane... */
    int lane;        /* ...which had this index */
    enum lane_phase phase;
    struct moment from, to;
};

/* A group, from the beginning of its first release to the end of its last. */
struct bracket {
    uint64_t number;
    struct moment from, to;
    int ended; /* releases */
    bool whole, malformed;
    bool early;       /* it began before every earlier release had ended */
    char symbols[17]; /* "HHO", in order of release; empty for a large group */
};

static inline bool bracket_is_wrong(const struct bracket *bracket)
{
    return bracket->malformed || bracket->early;
}

struct timeline {
    struct moment now;
    bool instant; /* some bond took no time */
    bool partial; /* something has been forgotten */
    bool seen[LANE_PHASES];
    int lane_count, alive_count;
    int alive[TIMELINE_LANES];                /* the lanes that an event can change */
    uint64_t settled;                         /* the groups up to this one have ended */
    uint64_t opened, span_count, group_count; /* ever */
    struct lane lanes[TIMELINE_LANES];
    struct interval spans[TIMELINE_SPANS];    /* a ring of those that have ended */
    struct bracket brackets[TIMELINE_GROUPS]; /* a ring, by number */
};

/* A timeline starts zeroed. `scene` has just been given the same event. */
void timeline_apply(struct timeline *timeline, const struct scene *scene,
                    const struct event *event);

/* Walk the spans that are kept, with those still open last. `*cursor` starts at 0. */
bool timeline_next_span(const struct timeline *timeline, size_t *cursor, struct interval *interval);

/* The groups from this number to `group_count` are kept; for any other the lookup gives NULL. */
uint64_t timeline_first_group(const struct timeline *timeline);
const struct bracket *timeline_bracket(const struct timeline *timeline, uint64_t number);

/* The phases that a legend should explain, in its order; returns how many. */
int timeline_legend(const struct timeline *timeline, enum lane_phase phases[LANE_PHASES]);

/* "#2 HHO", or "#2 OHO ✗". */
struct scene_text timeline_label(const struct bracket *bracket);

/* The axis is the run's clock, unless that is too still to show an order; then it counts steps. */
bool timeline_counts_steps(const struct timeline *timeline);
int64_t timeline_position(const struct timeline *timeline, struct moment moment);
struct duration_text timeline_tick_label(const struct timeline *timeline, int64_t position);

enum ticks {
    TICKS_ROUND, /* 1, 2 or 5, times a power of ten */
    TICKS_SNUG,  /* with more between them, for when the tick sets the scale */
};

/* The least distance between ticks that is at least `least`. */
int64_t timeline_tick(int64_t least, enum ticks ticks);

#endif
