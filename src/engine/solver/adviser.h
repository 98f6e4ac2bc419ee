/* A solver in a child process, so that neither its time nor a user's code can stop the screen. */
#ifndef ENGINE_SOLVER_ADVISER_H
#define ENGINE_SOLVER_ADVISER_H

#include "engine/solver/solver.h"
#include "program/loader/solution.h"

struct adviser;

/* `solution` is the user's file that the scenario runs, or NULL. Neither need outlive the call.
 * If the child cannot start, or dies, its advice is OUTLOOK_UNKNOWN. */
struct adviser *adviser_start(const struct scenario *scenario, const struct solution *solution);
void adviser_free(struct adviser *adviser);

/* The advice for the position after these moves; or NULL, having asked for it, until it has come.
 * Valid until the next call. It does not wait for the search. */
const struct advice *adviser_consult(struct adviser *adviser, const struct move *moves,
                                     size_t count);

/* Readable when it is worth consulting again; -1 if no question is open. */
int adviser_descriptor(const struct adviser *adviser);

#endif
