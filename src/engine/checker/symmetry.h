/* Symmetry reduction: threads that differ only in their slots are interchangeable. */
#ifndef ENGINE_CHECKER_SYMMETRY_H
#define ENGINE_CHECKER_SYMMETRY_H

#include "engine/checker/snapshots.h"

/* The current state's hash: equal for states that differ only in which slot each thread has. */
struct key symmetry_key(struct snapshots *snapshots);

/* By slot: whether a lower slot holds an interchangeable thread. For execution_choices(). */
const bool *symmetry_twins(struct snapshots *snapshots);

#endif
