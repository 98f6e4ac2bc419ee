/* Adds to x86-64 assembly what the compilers' own hooks leave out: a hook for each access that has
 * none, the shadows that say what is unset, the end of each frame, and a gap after each
 * global. program/libc/shim_access.c has the functions that it calls. */
#ifndef PROGRAM_LOADER_INSTRUMENT_H
#define PROGRAM_LOADER_INSTRUMENT_H

#include <stdbool.h>
#include <stdio.h>

#include "program/loader/compile.h"

#ifdef __x86_64__
enum { INSTRUMENT_AVAILABLE = true };
#define INSTRUMENT_OPTIONS "-mno-avx -mno-red-zone -masm=att "
#else
enum { INSTRUMENT_AVAILABLE = false };
#define INSTRUMENT_OPTIONS ""
#endif

/* Imported by each function that was optimized after all, or that uses shared memory in a way that
 * is not understood. So a function that the linker drops counts for nothing. */
#define INSTRUMENT_HIDDEN "__h2oviz_hidden"

/* Also fills `compiled->transfers`. */
void instrument(struct compiled *compiled, FILE *out);

#endif
