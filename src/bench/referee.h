/* Composition and boundary, judged on one word. Each edge of a release is one atomic change of it,
 * so all of them have one order, and no lock is added to the strategy's own. */
#ifndef BENCH_REFEREE_H
#define BENCH_REFEREE_H

#include <stdatomic.h>

#include "chem/molecule.h"
#include "trace/rule.h"

/* It starts zeroed. */
struct referee {
    _Atomic uint64_t word; /* the open group's count of each element, then releases under way */
    _Atomic uint64_t molecules;
};

/* False, with the rule, if a release of this element may not begin now. */
bool referee_begin(struct referee *referee, const struct molecule *molecule, int element,
                   enum rule *broken);
void referee_end(struct referee *referee);

#endif
