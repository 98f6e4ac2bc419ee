/* The code that keeps the shadows of registers and memory true, around each instruction of a
 * function. libc/transfer.h has the rules. */
#ifndef PROGRAM_LOADER_SHADOW_CODE_H
#define PROGRAM_LOADER_SHADOW_CODE_H

#include "base/table.h"
#include "program/loader/demand.h"
#include "program/loader/x86_transfer.h"

/* For a whole file. It starts zeroed. */
struct shadow_unit {
    struct table functions; /* the names of those that the file defines */
    struct transfer *transfers;
    size_t count, capacity;
};

/* Call with each line of the file, before any function is written. */
void shadow_unit_note(struct shadow_unit *unit, const struct instruction *line);

struct register_facts {
    bool set;       /* all of it, for certain, and its shadow says so */
    bool written;   /* since the last call */
    bool unread;    /* since then, so it is there for a call */
    int32_t origin; /* as in struct place */
    bool result;    /* it comes straight from a call */
};

struct shadow_code {
    struct shadow_unit *unit;
    FILE *out;
    struct frame_layout layout;
    enum { IN_PROLOGUE, IN_BODY, IN_EPILOGUE } part;
    bool uses_r11;
    struct register_facts registers[REGISTERS];
};

struct shadow_code shadow_code_begin(struct shadow_unit *unit, const struct instruction *lines,
                                     size_t count, FILE *out);

/* Call first for each line, before anything else is written for it. */
void shadow_code_reach(struct shadow_code *code, const struct instruction *line);

/* Write the instruction, with all that goes around it. */
void shadow_code_write(struct shadow_code *code, const struct instruction *line,
                       struct demand demand);

/* Call where a function ends, before it moves its result to the registers that return it. Without a
 * `return`, gcc gives whatever those hold. */
void shadow_code_unset_result(struct shadow_code *code);

#endif
