/* A real pthread for each thread of the machine, handing one turn back and forth. */
#ifndef MACHINE_PTHREADS_H
#define MACHINE_PTHREADS_H

#include "machine/thread.h"

/* Only one thread runs at a time, and a turn passes several times as fast within one core as
 * between two. `one_core` keeps the caller and the threads on its core until pthreads_free(). */
struct contexts *pthreads_new(bool one_core);

/* Every thread must have been finished. */
void pthreads_free(struct contexts *contexts);

#endif
