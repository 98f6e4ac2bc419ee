/* A free run: the solution on libc's own primitives, scheduled by the kernel. It lives in a child
 * process, because a thread inside pthread_barrier_wait() can be ended in no other way. */
#ifndef ENGINE_FREE_FREE_RUN_H
#define ENGINE_FREE_FREE_RUN_H

#include "engine/child/child_run.h"

/* For child_run_open(). */
void free_run_main(const struct child_context *context);

#endif
