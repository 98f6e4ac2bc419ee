/* Gives a run's events their step and time, and slips in the scenario's notes when they are due. */
#ifndef RUN_REPORTER_H
#define RUN_REPORTER_H

#include "scenario/feed.h"

enum cue_state { CUE_WAITING, CUE_DUE, CUE_SHOWN };

struct reporter {
    const struct scenario *scenario;
    struct sink sink;
    uint64_t step;
    int64_t micros;
    enum cue_state *cues;
    bool warned; /* there is one kind of warning, and it is given once */
};

struct reporter reporter_start(const struct scenario *scenario, struct sink sink);
void reporter_free(struct reporter *reporter);

void reporter_emit(struct reporter *reporter, const struct event *event);

/* An event that concerns the whole run. */
void reporter_announce(struct reporter *reporter, enum event_kind kind);

/* Call after the arrival's own events. */
void reporter_arrived(struct reporter *reporter, const struct arrival *arrival);

/* Call after a step's other events, but before EVENT_END. */
void reporter_end_step(struct reporter *reporter);

#endif
