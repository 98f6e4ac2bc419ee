#ifndef BASE_SPAWN_H
#define BASE_SPAWN_H

#include <pthread.h>

#include "base/error.h"

/* Start a thread that is cheap enough to have thousands of: a small stack, with `extra_stack`
 * more, and every signal blocked but a fault of its own. Failure is an ERROR_LIMIT. */
bool spawn_thread(pthread_t *thread, void *(*body)(void *), void *argument, size_t extra_stack,
                  struct error *error);

/* Call before putting thousands of threads to sleep. */
void spawn_expect_many(void);

#endif
