/* Gives a run's events their step and time, and inserts the scenario's notes when they are due. */
#ifndef ENGINE_RUN_EMITTER_H
#define ENGINE_RUN_EMITTER_H

#include "model/scenario/arrival_cursor.h"

struct emitter {
    const struct scenario *scenario;
    struct sink sink;
    uint64_t step;
    int64_t micros;
    struct note_index *notes;
    bool warned; /* there is one kind of warning, and it is given once */
};

struct emitter emitter_start(const struct scenario *scenario, struct sink sink);
void emitter_free(struct emitter *emitter);

void emitter_emit(struct emitter *emitter, const struct event *event);

/* An event that concerns the whole run. */
void emitter_announce(struct emitter *emitter, enum event_kind kind);

/* Call after the arrival's own events. */
void emitter_arrived(struct emitter *emitter, const struct arrival *arrival);

/* While a note waits for the moment before an arrival, a run that knows that its next step is an
 * arrival says whose, before it ends the present step. */
bool emitter_wants_foresight(const struct emitter *emitter);
void emitter_foresee(struct emitter *emitter, struct actor atom);

/* Call after a step's other events, but before EVENT_END. */
void emitter_end_step(struct emitter *emitter);

#endif
