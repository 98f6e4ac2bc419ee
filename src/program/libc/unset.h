/* Which bits of a solution's memory have been given no value.
 *
 * An aligned word in which nothing is set holds the file's unset word, so a copy of it is unset
 * too, even in a register, and a snapshot needs nothing beside it. Setting part of such a word
 * gives the rest another filling, so no value shorter than a word is ever taken for unset by its
 * looks. Which of its bits are still unset is recorded in a shadow beside its block or local. */
#ifndef PROGRAM_LIBC_UNSET_H
#define PROGRAM_LIBC_UNSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UNSET_BYTE = 0xc6 }; /* the filling of a partly set word */

/* One of 2^27 words, by a hash of the source, so that no value is reserved: a file that names its
 * own has another. Each byte has its top bit, and two of these words are no address. */
uint32_t unset_word_for(const char *source);

/* For code that reads through a solution's pointers, which may be wild or dangling. */
#define UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

/* Mark whole words as unset. */
void unset_fill(void *start, size_t size);

/* Make a local unset again. It need not be aligned. */
void unset_renew(unsigned char *bytes, size_t size, unsigned char *shadow, size_t shadow_size);

/* Whether any of these bits is unset. `bits` has a bit for each, and repeats every 8 bytes. */
bool unset_any(const void *address, size_t size, uint64_t bits);

/* Call just before these bits are written. */
void unset_clear(void *address, size_t size, uint64_t bits);

#endif
