/* The places that --bond and --bond-all name: a call there is a release. */
#ifndef PROGRAM_LIBC_BONDS_H
#define PROGRAM_LIBC_BONDS_H

#include "program/api/host.h"

enum { MAX_BONDS = 32 };

struct bond_site {
    uintptr_t function; /* from the start of the code, plus one; or 0, and then it is a line */
    int line;
    bool prints; /* on that line it is the output that counts, and not a call of the file's own */
    bool whole;  /* it makes the whole molecule */
};

struct bond_sites {
    struct bond_site items[MAX_BONDS];
    int count;
};

/* Called on entering (OP_BOND_BEGIN) and on leaving (OP_BOND_END) each function of the file's. */
void bonds_at_function(enum op edge, const void *function, int line);

/* Called for each output. */
void bonds_at_output(int line);

/* At a call that is the bond, and has no body here. */
void bonds_at_call(bool whole, int line);

#endif
