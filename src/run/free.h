/* A free run: the solution on libc's own primitives, scheduled by the kernel. It lives in a child
 * process, because a thread inside pthread_barrier_wait() can be ended in no other way. */
#ifndef RUN_FREE_H
#define RUN_FREE_H

#include "run/remote.h"

/* For remote_open(). */
void free_serve(const struct service *service);

#endif
