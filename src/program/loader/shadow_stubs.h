/* The routines that shadow_code.c and frame_layout.c call. They keep what they save off the stack,
 * where a dead register would tell equal states apart. */
#ifndef PROGRAM_LOADER_SHADOW_STUBS_H
#define PROGRAM_LOADER_SHADOW_STUBS_H

#include <stdio.h>

#include "program/libc/transfer.h"

/* Calls transfer_apply(), and changes nothing else. %r11 has the address of the operand in memory,
 * and its own value is in `transfer_state` already. */
#define STUB_TRANSFER ".Lh2oviz_transfer"

/* Makes the shadow at %r11 the thread's innermost, and all that it describes unset. On entry its
 * `outer` says how many of the first bytes are below the stack pointer, and to be left alone. */
#define STUB_ENTER ".Lh2oviz_enter"

/* Drops the shadow at %r11 and those inside it. It changes %rsi and %rdi. */
#define STUB_LEAVE ".Lh2oviz_leave"

/* Marks every register as set, as code that keeps no shadows has left them. It changes %xmm15. */
#define STUB_CLEAR ".Lh2oviz_clear"

/* The same, unless %r11 is an address in the solution's code. */
#define STUB_CLEAR_IF_FOREIGN ".Lh2oviz_clear_if_foreign"

/* The distance of a variable of this thread's from %fs, which is the same in every thread. */
long shadow_stubs_offset(const void *variable);

void shadow_stubs_write(FILE *out);

#endif
