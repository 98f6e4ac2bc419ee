/* A solution's heap. Bytes that it must not read hold a poison value, so that misuse is
 * seen without any table that a snapshot would have to carry. */
#ifndef PROGRAM_LIBC_HEAP_H
#define PROGRAM_LIBC_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum poison { POISON_FRESH = 0xbe, POISON_FREED = 0xdd, POISON_BEYOND = 0xfa };

/* No object is this near to NULL. */
enum { NULL_PAGE = 4096 };

/* For code that reads through a solution's pointers, which may be wild or dangling. */
#define UNSANITIZED __attribute__((no_sanitize("address", "thread", "undefined")))

UNSANITIZED static inline bool heap_poisoned(const void *address, size_t size, enum poison poison)
{
    const unsigned char *bytes = address;
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != poison)
            return false;
    return true;
}

/* Fault if any of these bytes has been freed, or lies just past the end of a block. */
void heap_check(const void *address, size_t size, int line);

void *heap_allocate(size_t size);
void heap_free(void *block, int line);

/* The size of the live block that starts here, or 0. Any address may be asked about. */
size_t heap_size(const void *block);

#endif
