/* Makes room in a function's frame for its shadow. From the frame pointer down:
 *
 *   saved registers | locals | shadows of saved registers | shadow of the locals | its header
 *
 * Offsets from the frame pointer stay as the compiler chose them. What it reaches from the stack
 * pointer, which is the arguments of calls and over-aligned locals, moves down with that pointer,
 * below a second shadow. */
#ifndef PROGRAM_LOADER_FRAME_LAYOUT_H
#define PROGRAM_LOADER_FRAME_LAYOUT_H

#include <stdio.h>

#include "program/loader/x86.h"

/* Sizes are in bytes, and places are offsets from the frame pointer. */
struct frame_layout {
    const struct instruction *body, *end; /* `body` is NULL if it keeps no frame pointer */
    int64_t saved, locals, alignment;
    int64_t pushes;            /* the most that a call puts below the stack pointer */
    bool from_stack_pointer;   /* it reaches `locals` that way too */
    int32_t homes[XMM0];       /* the shadow of each register that outlasts a call; else 0 */
    int32_t callee;            /* for the address of a function that is called by pointer */
    int32_t header, homes_end; /* the homes lie from there up to the locals */
};

struct frame_layout frame_layout_of(const struct instruction *lines, size_t count);

/* Whether this is a saved register or the return address, which have no shadow. */
bool frame_layout_is_saved(const struct frame_layout *layout, const struct operand *memory);

/* Where the shadow of this operand is; 0 unless that is known before it runs. */
int32_t frame_layout_home(const struct frame_layout *layout, const struct operand *memory,
                          int size);

/* The code that goes before `body`. */
void frame_layout_enter(const struct frame_layout *layout, FILE *out);

bool frame_layout_begins_epilogue(const struct frame_layout *layout,
                                  const struct instruction *line);

/* The code that goes in place of that line. */
void frame_layout_leave(const struct frame_layout *layout, const struct instruction *line,
                        FILE *out);

#endif
