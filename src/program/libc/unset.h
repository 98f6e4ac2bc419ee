/* Which bits of a solution's memory have been given no value. Each global, block and frame has a
 * shadow of its own size, in which those bits are 1. Other memory is always set.
 *
 * Unset memory also holds a filling, so that runs repeat and an unset pointer leads nowhere. A
 * solution may store the same bytes, so the filling is evidence only where it is no valid value: in
 * a pointer, a thread's id or the end of a primitive. */
#ifndef PROGRAM_LIBC_UNSET_H
#define PROGRAM_LIBC_UNSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "program/api/stack_shadow.h"

enum { UNSET_BYTE = 0xc6 };
#define UNSET_WORD (UNSET_BYTE * UINT32_C(0x01010101))
#define UNSET_POINTER (UNSET_WORD * UINT64_C(0x100000001))

/* The shadow of some bytes, or of as many of the first as have one. */
struct shadow {
    unsigned char *bits;
    size_t size;
};

struct shadow unset_shadow(const void *address, size_t size);

/* Write the filling, and leave the shadow alone. */
void unset_fill(void *start, size_t size);

/* Take the value of these bytes away. */
void unset_renew(void *address, size_t size);

/* Record that they have been written. */
void unset_clear(void *address, size_t size);

/* Record that they have been copied. The two may overlap. */
void unset_copy(void *to, const void *from, size_t size);

bool unset_any(const void *address, size_t size);

/* The shadow of a value of up to 16 bytes, as a number. */
typedef __uint128_t unset_bits;
unset_bits unset_load(const void *address, size_t size);
void unset_store(void *address, size_t size, unset_bits bits);

/* Whether no bit of such a value is set. */
static inline bool unset_is_whole(unset_bits bits, size_t size)
{
    return ~bits << 8 * (sizeof bits - size) == 0;
}

#endif
