/* What a function does with each value that it loads: which bits it decides or computes on, and
 * which it only copies. A backward pass over each basic block. */
#ifndef PROGRAM_LOADER_DEMAND_H
#define PROGRAM_LOADER_DEMAND_H

#include "program/loader/x86.h"

/* Of one instruction's memory operand. */
struct demand {
    uint64_t used; /* the bits that it loads and does not merely copy */
    bool copied;
    bool returns; /* to where it came from */
    bool passed;  /* it goes to a call, a return or another block, and not as part of a struct */
    bool result_used; /* of a call: it decides or computes on the whole word that is returned */
    uint64_t sets;    /* the bits that it gives a value. A bit-field's are set by the load... */
    bool merges;      /* ...of the other bits around it, which is this */
    bool flags_live;  /* a later instruction reads the flags that it finds */
};

/* Fills `demands`, one for each line of a function. Returns whether the address of one of its
 * locals may go anywhere but to the hook of an access. */
bool demand_analyze(const struct instruction *lines, size_t count, struct demand *demands);

#endif
