/* What an instruction does with unset bits. */
#ifndef PROGRAM_LOADER_X86_TRANSFER_H
#define PROGRAM_LOADER_X86_TRANSFER_H

#include "program/libc/transfer.h"
#include "program/loader/frame_layout.h"

/* `flags` is the first instruction to read the flags that it leaves, or NULL. One that is not known
 * here must have all its inputs set. A call's only input is its target. */
struct transfer x86_transfer(const struct frame_layout *layout, const struct instruction *line,
                             const struct instruction *flags);

struct place x86_register_place(const struct frame_layout *layout, int number, int size);

#endif
