/* The rules, as a pure fold over events. It knows nothing of any strategy, and remembers no
 * verdict: each event returns the rules that it breaks. The state has no pointers and no padding
 * left unset, so a search may copy and hash it. */
#ifndef MODEL_RULES_RULES_H
#define MODEL_RULES_RULES_H

#include "model/events/event.h"
#include "model/events/rule.h"

struct rules_config {
    struct molecule molecule;
    bool has_leader;
    int leader_element; /* NO_ELEMENT for any */
    rule_set checked;   /* what this kind of run can show */
    rule_set required;
    /* Do not note which group an atom joined. Exact when the arrivals make whole molecules and
     * there is no leader, and it lets a search merge more states. */
    bool anonymous;
};

/* What is known of one atom. A slot link is the slot plus one, or 0 for none. */
struct rules_atom {
    uint64_t group;  /* joined, from 1 */
    uint64_t ticket; /* from 1 in order of first sleep, while it is unreleased */
    uint64_t ahead;  /* tickets issued before it arrived */
    uint16_t older, newer;
    uint16_t released, gone; /* flags, as wide as it takes to leave no padding */
};

struct rules_element {
    uint64_t arrived, begun, ended, left, cancelled;
    uint64_t spent;   /* by full groups, a malformed one counting as the molecule it should be */
    uint64_t tickets; /* issued */
    uint64_t passed;  /* the most `ahead` of an atom in the open group */
    uint16_t oldest, newest; /* unreleased sleepers */
    uint32_t open;           /* in the open group */
};

struct rules {
    uint64_t groups; /* full ones, well-formed or not */
    uint32_t open;   /* releases begun in the next */
    uint32_t bonding;
    uint32_t open_inside, closed_inside; /* members whose threads have not returned */
    uint32_t lead_owed;                  /* a flag, as wide as it takes to leave no padding */
    uint32_t foreign; /* likewise: a thread has released for another. Never set if anonymous */
    struct rules_element of[MAX_ELEMENTS];
};

/* `rules` starts zeroed. `atoms` is indexed by slot and covers the event's. */
rule_set rules_apply(const struct rules_config *config, struct rules *rules,
                     struct rules_atom *atoms, const struct event *event);

/* Whether sleeping in this call gives an atom a place in line, for `order`. A mutex does not. */
static inline bool rules_queues(enum op op)
{
    return op == OP_SEM_WAIT || op == OP_COND_WAIT || op == OP_BARRIER_WAIT;
}

/* Whether atoms in these numbers are all or part of an allowed group. */
bool rules_fits(const struct molecule *molecule, const uint32_t counts[MAX_ELEMENTS]);

#endif
