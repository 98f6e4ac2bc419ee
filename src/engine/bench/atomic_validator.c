#include "engine/bench/atomic_validator.h"

#include "model/rules/rules.h"

enum { COUNT_BITS = 6, COUNT_MASK = (1 << COUNT_BITS) - 1 };
#define UNDER_WAY (UINT64_C(1) << (COUNT_BITS * MAX_ELEMENTS))

_Static_assert(MAX_GROUP_SIZE - 1 <= COUNT_MASK, "an open group's count fits its field");
_Static_assert(MAX_GROUP_SIZE <= UINT64_MAX / UNDER_WAY, "a whole group can be under way");

bool atomic_validator_begin(struct atomic_validator *validator, const struct molecule *molecule,
                            int element, enum rule *broken)
{
    uint64_t word = atomic_load(&validator->word), next;
    bool completes;
    do {
        const uint64_t open = word % UNDER_WAY;
        uint32_t counts[MAX_ELEMENTS] = { 0 }, total = 0;
        counts[element] = 1;
        for (int e = 0; e < molecule->elements; e++) {
            counts[e] += (uint32_t)(open >> (COUNT_BITS * e)) & COUNT_MASK;
            total += counts[e];
        }
        const bool overlaps = open == 0 && word != 0;
        if (overlaps || !rules_fits(molecule, counts)) {
            *broken = overlaps ? RULE_BOUNDARY : RULE_COMPOSITION;
            return false;
        }
        completes = total == (uint32_t)molecule->size;
        next =
            UNDER_WAY + (completes ? word - open : word + (UINT64_C(1) << (COUNT_BITS * element)));
    } while (!atomic_compare_exchange_weak(&validator->word, &word, next));
    if (completes)
        atomic_fetch_add(&validator->molecules, 1);
    return true;
}

void atomic_validator_end(struct atomic_validator *validator)
{
    atomic_fetch_sub(&validator->word, UNDER_WAY);
}
