/* The unused bytes that follow a global or a block, in which an overrun is caught. */
#ifndef PROGRAM_LIBC_GAP_H
#define PROGRAM_LIBC_GAP_H

#include <stddef.h>

enum { LEAST_GAP = 16, LARGEST_GAP = 512 };

/* Half the size holds one more element of any array of two or more. Gaps are part of each state of
 * a search, so they are no larger. A multiple of LEAST_GAP. */
static inline size_t gap_after(size_t size)
{
    const size_t half = (size / 2 + LEAST_GAP - 1) / LEAST_GAP * LEAST_GAP;
    return half < LEAST_GAP ? LEAST_GAP : half < LARGEST_GAP ? half : LARGEST_GAP;
}

#endif
