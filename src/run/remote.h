/* The parent's end of a run that lives in a child process. */
#ifndef RUN_REMOTE_H
#define RUN_REMOTE_H

#include "run/run.h"
#include "run/vigil.h"

/* What the child is given. */
struct service {
    int socket;
    const struct run_setup *setup;
    const struct program *program;
    struct vigil *vigil; /* NULL for a built-in strategy */
};

/* `serve` runs in the child and speaks wire.h. Its first dispatch is step 0. A stepped run then
 * answers each order with one dispatch; a free run sends them as its threads make them.
 * With no `program` the child loads the setup's solution, and its death is that solution's crash.
 */
struct run *remote_open(const struct run_setup *setup, const struct program *program,
                        void (*serve)(const struct service *service), struct error *error);

#endif
