/* A real pthread for each thread of the machine, handing one turn back and forth. */
#ifndef ENGINE_MACHINE_PTHREADS_H
#define ENGINE_MACHINE_PTHREADS_H

#include "engine/machine/thread.h"

struct stack_range {
    const char *low;
    size_t size;
};

/* Only one thread runs at a time, and a turn passes several times as fast within one core as
 * between two. `one_core` keeps the caller and the threads on its core until pthreads_free(). */
struct contexts *pthreads_new(const struct program *program, bool one_core);

/* What was live, registers included, when the thread last yielded; empty if it never has. */
struct stack_range pthreads_stack(const struct thread *thread);

/* Every thread must have been finished. */
void pthreads_free(struct contexts *contexts);

#endif
