/* The child's end of a stepped run of a user's file. */
#ifndef RUN_SERVED_H
#define RUN_SERVED_H

#include "run/remote.h"

/* For remote_open(). */
void served_steps(const struct service *service);

#endif
