/* The shadows of arrays of variable length, which are made and dropped as the stack pointer moves.
 */
#ifndef PROGRAM_LIBC_STACK_ARRAYS_H
#define PROGRAM_LIBC_STACK_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>

/* The stack is about to grow by `size` from `old`; a size that has wrapped round shrinks it. `sets`
 * says that the code has worked out the new pointer itself. Fills in transfer_state.move. */
void stack_arrays_plan(char *old, size_t size, bool sets, size_t pushes);

/* Once it has moved so. `pushes` is the most that calls will put below it. */
void stack_arrays_link(size_t pushes);

/* A new array of variable length has just these bytes, of those that were allocated for it. */
void stack_arrays_trim(const void *array, size_t size);

#endif
