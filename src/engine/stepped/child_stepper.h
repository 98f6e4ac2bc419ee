/* The child's end of a stepped run of a user's file. */
#ifndef ENGINE_STEPPED_CHILD_STEPPER_H
#define ENGINE_STEPPED_CHILD_STEPPER_H

#include "engine/child/child_run.h"

/* For remote_open(). */
void served_steps(const struct service *service);

#endif
