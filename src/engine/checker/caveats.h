/* What the searches of a program have met, and can model only in part. */
#ifndef ENGINE_CHECKER_CAVEATS_H
#define ENGINE_CHECKER_CAVEATS_H

#include "program/api/host.h"

enum { MAX_UNORDERED_LINES = 64 };

struct caveats {
    bool hangs_as_given; /* a whole program hangs with just the atoms that its main() starts */
    bool outgrows;       /* its crash is an overrun, with more atoms than that */
    bool wrong_shape;    /* a run met FAULT_WRONG_SHAPE, so its bonds mean nothing */
    bool strands;        /* a primitive is overwritten while another thread is using it */
    bool needs_signal;   /* a thread waited on a condition, and no spurious wake-up was tried */
    int weak_line;       /* of the first atomic that is not seq_cst, or 0 */
    /* Of atomics that read and do not acquire, or store and do not release. */
    int unordered_lines[MAX_UNORDERED_LINES];
    int unordered_count;
};

/* The thread stands before an OP_ATOMIC. */
void caveats_note_order(struct caveats *caveats, const struct host *host);

#endif
