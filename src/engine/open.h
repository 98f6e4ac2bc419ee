/* Starts the kind of run that a setup asks for: stepped or free, here or in a child process. */
#ifndef ENGINE_OPEN_H
#define ENGINE_OPEN_H

#include "engine/run/run.h"

/* Emits step 0. */
struct run *run_open(const struct run_setup *setup, struct error *error);

/* Open the run, take `steps` steps, and close it. It ends sooner if there is no step to take, or
 * once the sink has set *done; `done` may be NULL. False if it could not open or a step failed. */
bool run_replay(const struct run_setup *setup, size_t steps, const bool *done, struct error *error);

#endif
