/* A stepped run: the machine on real pthreads, under a virtual clock. Who moves next is up to the
 * schedule while it lasts, then to the clock and the seed, and at any time to the user. */
#ifndef ENGINE_STEPPED_STEPPER_H
#define ENGINE_STEPPED_STEPPER_H

#include "engine/child/child_run.h"

/* `crash_record`, if there is one, is told of each step before it is taken. */
struct run *stepper_open(const struct run_setup *setup, const struct program *program,
                         struct crash_record *crash_record, struct error *error);

/* For child_run_open(): the same run of a user's file, answering requests in a child process. */
void child_stepper_main(const struct child_context *context);

#endif
