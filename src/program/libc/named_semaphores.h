/* Named semaphores, as threads use them where sem_init() is missing: made in the set-up, and left
 * alone from then on. No other process shares them, and none is left from an earlier run. */
#ifndef PROGRAM_LIBC_NAMED_SEMAPHORES_H
#define PROGRAM_LIBC_NAMED_SEMAPHORES_H

#include "program/libc/shim.h"

/* Shared state, so it lives in `struct water`. */
struct named_semaphores {
    struct named_semaphore *first;
    const struct host *setting_up; /* the set-up's host, until it returns */
};

#endif
