/* A stepped run: the machine on real pthreads, under a virtual clock. Who moves next is up to the
 * schedule while it lasts, then to the clock and the seed, and at any time to the user. */
#ifndef RUN_STEPPER_H
#define RUN_STEPPER_H

#include "run/run.h"
#include "run/vigil.h"

/* `vigil`, if there is one, is told of each step before it is taken. */
struct run *stepper_open(const struct run_setup *setup, const struct program *program,
                         struct vigil *vigil, struct error *error);

#endif
