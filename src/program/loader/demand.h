/* What a function does with each value that it loads: which bits it decides or computes on, and
 * which it only copies. A backward pass over each basic block. */
#ifndef PROGRAM_LOADER_DEMAND_H
#define PROGRAM_LOADER_DEMAND_H

#include "program/loader/x86.h"

/* Of one instruction's memory operand. */
struct demand {
    uint64_t used; /* the bits that it loads and does not merely copy */
    bool copied;
    uint64_t sets;   /* the bits that it gives a value. A bit-field's are set by the load... */
    bool merges;     /* ...of the other bits around it, which is this */
    bool flags_live; /* a later instruction reads the flags that it finds */
};

/* Fills `demands`, one for each line of a function. Returns whether the address of one of its
 * locals may go anywhere but to the hook of an access. */
bool demand_analyze(const struct instruction *lines, size_t count, struct demand *demands);

#endif
