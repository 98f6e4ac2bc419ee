/* A solution's heap. Each block has a header that says how long it is and whether it has been
 * freed. In a search, blocks lie one after another in their thread's arena, so snapshots carry
 * them; in a stepped run a tree finds them. */
#ifndef PROGRAM_LIBC_HEAP_H
#define PROGRAM_LIBC_HEAP_H

#include "program/libc/unset.h"

/* No object is this near to NULL. */
enum { NULL_PAGE = 4096 };

/* HEAP_FINE also stands for an address that is not on the heap, and for any on free threads. */
enum heap_access { HEAP_FINE, HEAP_FREED, HEAP_BEYOND };

enum heap_access heap_judge(const void *address, size_t size);

/* Whether the address is in a block, live or freed. Never on free threads. */
bool heap_holds(const void *address);

/* The shadow of a live block, from this address to its end. */
struct shadow heap_shadow(const void *address);

/* A block that is unset, zeroed, or a copy. None is a step. */
void *heap_allocate(size_t size);
void *heap_allocate_aligned(size_t alignment, size_t size);
void *heap_allocate_zeroed(size_t size);
void *heap_duplicate(const void *bytes, size_t size);
void heap_free(void *block, int line);

/* The size of the live block that starts here, or 0. Any address may be asked about. */
size_t heap_size(const void *block);

/* Visit the bytes of each live block that is in no arena; none if there are many thousands. */
void heap_each_block(void (*visit)(void *context, void *start, size_t size), void *context);

#endif
