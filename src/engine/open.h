/* Starts the kind of run that a setup asks for: stepped or free, here or in a child process. */
#ifndef ENGINE_OPEN_H
#define ENGINE_OPEN_H

#include "engine/run/run.h"

/* Emits step 0. */
struct run *run_open(const struct run_setup *setup, struct error *error);

#endif
