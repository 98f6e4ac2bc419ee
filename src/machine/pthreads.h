/* A real pthread for each thread of the machine, handing one turn back and forth. */
#ifndef MACHINE_PTHREADS_H
#define MACHINE_PTHREADS_H

#include "machine/thread.h"

struct contexts *pthreads_new(void);

/* Every thread must have been finished. */
void pthreads_free(struct contexts *contexts);

#endif
