/* The frames of a solution's functions. Once one has returned, a later call may use the same
 * addresses, so a pointer into it is replaced, wherever it is kept, by one that says what it was.
 */
#ifndef PROGRAM_LIBC_FRAMES_H
#define PROGRAM_LIBC_FRAMES_H

#include <stddef.h>

#include "base/span.h"

struct local_variable {
    struct span code; /* of its function, as offsets into the solution's; empty ends a list */
    ptrdiff_t offset; /* from the frame pointer */
    size_t size;
    bool composite; /* a struct, a union, or wider than a register */
    bool gap;       /* flow/guards.c added it, so the solution has no business there */
    ptrdiff_t mark; /* the offset of the mark that was added for it, or 0 */
};

/* Whether these bytes begin in a gap, or begin in a local and end beyond it, or take in the record
 * that links a frame to its caller's. It follows frame pointers, which shims must keep. */
bool frames_overrun(const void *address, size_t size);

struct local_place {
    void *start;
    size_t size;
};

/* The calling thread's local that has this mark; all zero if there is none. */
struct local_place frames_marked(const void *mark);

enum frame_owner { FRAME_NONE, FRAME_USER, FRAME_LIBRARY };

/* For a C++ file: whose frame of the calling thread this address is in. */
enum frame_owner frames_owner(const void *address);

/* How many of these bytes lie in a composite local of the function that is running `code`. */
size_t frames_in_composite(const void *code, const void *frame, const void *address, size_t size);

/* The calling thread's stack from `low` up to `high` is about to be popped. */
void frames_end(void *low, void *high);

/* The same for one local of the calling thread, whose block has ended. */
void frames_end_local(const void *start, size_t size);

bool frames_is_dangling(const void *pointer);

/* Of a dangling pointer: it was frames_end_local() that replaced it. */
bool frames_outlived_block(const void *pointer);

#endif
