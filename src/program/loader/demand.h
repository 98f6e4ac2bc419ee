/* What later instructions do with each value that a function loads, and with its flags. A backward
 * pass over each basic block. */
#ifndef PROGRAM_LOADER_DEMAND_H
#define PROGRAM_LOADER_DEMAND_H

#include "program/loader/x86.h"

struct demand {
    bool wanted;     /* what it loads is used, or stored elsewhere */
    bool merges;     /* it loads the bits around a bit-field, to store them again with it */
    bool flags_live; /* a later instruction reads the flags that it finds */
    const struct instruction *flags_after; /* the first to read those that it gives, or NULL */
};

/* Fills `demands`, one for each line of a function. Returns whether the address of one of its
 * locals may go anywhere but to the hook of an access. */
bool demand_analyze(const struct instruction *lines, size_t count, struct demand *demands);

#endif
