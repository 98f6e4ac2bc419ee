/* Where the coroutines lie in the address space.
 *
 * A search takes any word that points among them for a pointer, and rewrites it when it renames
 * threads. But an int that is stored over an old pointer leaves that pointer's high half beside it.
 * If the coroutines straddled a multiple of 4 GiB, such a word would point among them, and the
 * search would change the int. So the low halves of their addresses are kept far from the values
 * that ints usually have, and are the same in every run. */
#ifndef ENGINE_CHECKER_PLACEMENT_H
#define ENGINE_CHECKER_PLACEMENT_H

#include <stddef.h>

/* As mmap() of zeroed, private memory. `size` is a whole number of pages. */
void *placement_map(size_t size);

#endif
