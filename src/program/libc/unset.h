/* Which bits of a solution's memory have been given no value.
 *
 * An aligned word in which nothing is set holds UNSET_WORD, so a copy of it is unset too, and a
 * snapshot needs nothing beside it. Setting part of such a word gives the rest another filling, so
 * no value shorter than a word is ever taken for unset by its looks. Which bits of that word are
 * still unset is then recorded beside its block, if it is on the heap. */
#ifndef PROGRAM_LIBC_UNSET_H
#define PROGRAM_LIBC_UNSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each byte has its top bit, and two of these are no address. */
#define UNSET_WORD UINT32_C(0xb7e9a3d5)

/* For code that reads through a solution's pointers, which may be wild or dangling. */
#define UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

/* Mark whole words as unset. */
void unset_fill(void *start, size_t size);

/* Whether any of these bits is unset. `bits` has a bit for each, and repeats every 8 bytes. */
bool unset_any(const void *address, size_t size, uint64_t bits);

/* Call just before these bits are written. */
void unset_clear(void *address, size_t size, uint64_t bits);

#endif
