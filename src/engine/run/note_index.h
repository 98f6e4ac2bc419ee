/* A scenario's notes by their moments, so that an event costs the same however many there are.
 * A note waits, falls due when its moment first comes, and is then taken once. */
#ifndef ENGINE_RUN_NOTE_INDEX_H
#define ENGINE_RUN_NOTE_INDEX_H

#include "model/scenario/scenario.h"

struct note_index *note_index_new(const struct scenario *scenario);
void note_index_free(struct note_index *index);

/* The moment has come; or those have that the event shows. */
void note_index_reach(struct note_index *index, const struct note_moment *moment);
void note_index_observe(struct note_index *index, const struct event *event);

/* Whether a note waits for the moment before an arrival. */
bool note_index_awaits_arrival(const struct note_index *index);

/* The due note that the scenario lists first. False if none is due. */
bool note_index_take(struct note_index *index, size_t *note);

#endif
