/* The places that --bond and --bond-all name: a call there is a release. */
#ifndef PROGRAM_LIBC_BONDS_H
#define PROGRAM_LIBC_BONDS_H

#include "program/api/host.h"
#include "program/libc/shim.h"

enum { MAX_BONDS = 32 };

/* What on a line is the bond. */
enum bond_kind { BOND_CALL, BOND_OUTPUT, BOND_BARRIER };

struct bond_site {
    uintptr_t function; /* from the start of the code, plus one; or 0, and then it is a line */
    int line;
    enum bond_kind kind;
    bool whole;           /* it makes the whole molecule */
    bool has_pieces;      /* the line has several prints, or several calls */
    uint8_t later_prints; /* that always follow the first, and so are the same bond */
};

struct bond_sites {
    struct bond_site items[MAX_BONDS];
    int count;
};

/* Called on entering (OP_BOND_BEGIN) and on leaving (OP_BOND_END) each function of the file's. */
void bonds_at_function(enum op edge, const void *function, int line);

/* Called for each output. */
void bonds_at_output(int line);

/* Called before each wait at a barrier. To arrive there is to join a group; to leave may come long
 * after the next group has formed. */
void bonds_at_barrier(int line);

/* At a call that is the bond, and has no body here. */
void bonds_at_call(bool whole, int line);

/* A call of releaseHydrogen() or releaseOxygen() that the file does not define. */
void bonds_release(enum role role, int line);

#endif
