/* A reader of the compiler's assembly, which knows the function and line of each instruction. */
#ifndef PROGRAM_LOADER_ASSEMBLY_H
#define PROGRAM_LOADER_ASSEMBLY_H

#include "program/loader/compile.h"

struct assembly {
    const char *text; /* the instruction, which ends with a newline and not a NUL */
    size_t length;
    char function[2048]; /* empty before the first */
    int line;            /* 0 outside the user's own file */
    bool inline_asm;     /* it is from an asm statement */

    const char *rest, *file;
    long file_number;
};

struct assembly assembly_start(const struct compiled *compiled);

/* Whether the file defines it, linked or not. False if there is no assembly. */
bool assembly_defines(const struct compiled *compiled, const char *function);

/* Move to the next instruction; false at the end. */
bool assembly_next(struct assembly *assembly);

/* Whether the instruction calls the symbol or takes its address. */
bool assembly_mentions(const struct assembly *assembly, const char *symbol);

/* A word among an instruction's operands. It starts zeroed. */
struct assembly_symbol {
    char name[2048];
    size_t end;
};

/* Move to the next; false if there is none. */
bool assembly_next_symbol(const struct assembly *assembly, struct assembly_symbol *symbol);

/* The function that the instruction calls by name; empty if it does not. */
struct assembly_symbol assembly_callee(const struct assembly *assembly);

bool assembly_calls_pointer(const struct assembly *assembly);

/* Whether it calls one of these functions, which have spaces between them. */
bool assembly_calls(const struct assembly *at, const char *names);

/* Whether it is a conditional jump. */
bool assembly_branches(const struct assembly *at);

/* Whether it calls printf or its kin. */
bool assembly_prints(const struct assembly *at);

#endif
