/* Where the atoms of a whole program seem to bond. */
#ifndef PROGRAM_LOADER_BOND_GUESS_H
#define PROGRAM_LOADER_BOND_GUESS_H

#include "program/loader/call_graph.h"

struct bond_guess {
    char places[SHAPE_TEXT_SIZE];
    int lines[ROLES + 1]; /* by role, then a helper's; if the places are lines */
    unsigned reached_by;
    bool only_announces;
    bool by_each; /* some place looks like one atom's own, and not that of whoever completes a
                     molecule */
};

/* The graph must know which functions the atoms and the helpers reach. */
struct bond_guess bond_guess_of(struct call_graph *graph);

/* Whether it is for --bond, and not --bond-all. */
bool bond_guess_is_for_each(const struct bond_guess *guess);

#endif
