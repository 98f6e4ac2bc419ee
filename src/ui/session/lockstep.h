/* Two runs of the same arrivals, stepped together in rounds.
 *
 * The first run goes exactly as it would alone. In a round it takes a step, and the second makes
 * the same move if it can: the same atom arrives, or the same thread steps and wakes the same
 * sleeper. A thread of the second whose namesake is asleep or gone has nothing to copy. It steps
 * when its own delay is over, in a round in which the first run stands still. */
#ifndef UI_SESSION_LOCKSTEP_H
#define UI_SESSION_LOCKSTEP_H

#include "ui/session/recording.h"

struct round {
    uint64_t steps[2]; /* where each run stands after it */
    int64_t micros;
    enum stop stop;
    bool parted; /* one run has broken a required rule that the other keeps */
};

struct lockstep {
    struct recording **runs[2]; /* where their owners keep them, since a branch replaces both */
    uint64_t first, cursor, last;
    enum stop owed;                    /* by the first run's rest, until the second rests too */
    struct round rounds[REWIND_STEPS]; /* a ring */
};

/* Both runs are at their start; the second has no schedule. Free the result with free(). */
struct lockstep *lockstep_new(struct recording **first, struct recording **second);

/* One from `first` to `last`. */
const struct round *lockstep_round(const struct lockstep *lockstep, uint64_t round);

/* Move both runs' cursors. */
void lockstep_seek(struct lockstep *lockstep, uint64_t round);

/* The last round that leaves the first run at this step or before. */
uint64_t lockstep_round_of(const struct lockstep *lockstep, uint64_t step);

/* When the round after the last falls, or NEVER. */
int64_t lockstep_due(const struct lockstep *lockstep);

/* Take a round. In the past it branches both runs, unless the request fails. */
enum step_result lockstep_request(struct lockstep *lockstep, struct request request,
                                  struct meter meter, struct error *error);

#endif
