/* Pointers to the locals of a function that has returned. A later call may use the same addresses,
 * so such a pointer is replaced, wherever it is kept, by one that says what it was. */
#ifndef PROGRAM_LIBC_FRAMES_H
#define PROGRAM_LIBC_FRAMES_H

#include <stdbool.h>

/* The calling thread's stack from `low` up to `high` is about to be popped. */
void frames_end(void *low, void *high);

bool frames_is_dangling(const void *pointer);

#endif
