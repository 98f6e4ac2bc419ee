/* The child's end of a stepped run of a user's file. */
#ifndef ENGINE_STEPPED_CHILD_STEPPER_H
#define ENGINE_STEPPED_CHILD_STEPPER_H

#include "engine/child/child_run.h"

/* For child_run_open(). */
void child_stepper_main(const struct child_context *context);

#endif
