/* The parent's end of a run that lives in a child process. */
#ifndef ENGINE_CHILD_CHILD_RUN_H
#define ENGINE_CHILD_CHILD_RUN_H

#include "engine/child/crash_record.h"
#include "engine/run/run.h"

/* What the child is given. */
struct child_context {
    int socket;
    const struct run_setup *setup;
    const struct program *program;
    struct crash_record *crash_record; /* NULL for a built-in strategy */
};

/* `child_main` runs in the child and speaks wire.h. Its first message is step 0. A stepped run then
 * answers each request with one message; a free run sends them as its threads make them.
 * With no `program` the child loads the setup's solution, and its death is that solution's crash.
 */
struct run *child_run_open(const struct run_setup *setup, const struct program *program,
                           void (*child_main)(const struct child_context *context),
                           struct error *error);

#endif
