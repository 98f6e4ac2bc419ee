/* Where a file's atoms bond, as --bond and --bond-all name the places. */
#ifndef PROGRAM_LOADER_BOND_SITES_H
#define PROGRAM_LOADER_BOND_SITES_H

#include "program/loader/solution_private.h"

/* Fill solution->bonds from its shape. */
bool bond_sites_find(struct solution *solution, struct error *error);

/* Whether this part of the shape, a list of places, has the function. */
bool bond_sites_name(const struct solution *solution, enum shape_part part, const char *function);

/* False, saying how to name one, if it never makes a release: it could only be seen to hang. */
bool bond_sites_check_releases(const struct solution *solution, struct error *error);

#endif
