/* A stepped run: the machine on real pthreads, under a virtual clock. Who moves next is up to the
 * schedule while it lasts, then to the clock and the seed, and at any time to the user. */
#ifndef ENGINE_STEPPED_STEPPER_H
#define ENGINE_STEPPED_STEPPER_H

#include "engine/child/crash_record.h"
#include "engine/run/run.h"

/* `crash_record`, if there is one, is told of each step before it is taken. */
struct run *stepper_open(const struct run_setup *setup, const struct program *program,
                         struct crash_record *crash_record, struct error *error);

#endif
