/* Composition and boundary, judged on one word. Each edge of a release is one atomic change of it,
 * so all of them have one order, and no lock is added to the strategy's own. */
#ifndef ENGINE_BENCH_ATOMIC_VALIDATOR_H
#define ENGINE_BENCH_ATOMIC_VALIDATOR_H

#include <stdatomic.h>

#include "model/chem/molecule.h"
#include "model/events/rule.h"

/* It starts zeroed. */
struct atomic_validator {
    _Atomic uint64_t word; /* the open group's count of each element, then releases under way */
    _Atomic uint64_t molecules;
};

/* False, with the rule, if a release of this element may not begin now. */
bool atomic_validator_begin(struct atomic_validator *validator, const struct molecule *molecule,
                            int element, enum rule *broken);
void atomic_validator_end(struct atomic_validator *validator);

#endif
