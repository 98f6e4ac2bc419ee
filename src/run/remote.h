/* The parent's end of a run that lives in a child process. */
#ifndef RUN_REMOTE_H
#define RUN_REMOTE_H

#include "run/run.h"

/* `serve` runs in the child and speaks wire.h. Its first dispatch is step 0. A stepped run then
 * answers each order with one dispatch; a free run sends them as its threads make them. */
struct run *remote_open(const struct run_setup *setup,
                        void (*serve)(int socket, const struct run_setup *setup),
                        struct error *error);

#endif
