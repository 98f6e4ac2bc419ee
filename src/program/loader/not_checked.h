/* The kinds of fault that a search cannot see in a compiled file, which its pass must name. */
#ifndef PROGRAM_LOADER_NOT_CHECKED_H
#define PROGRAM_LOADER_NOT_CHECKED_H

#include "program/loader/solution.h"

/* Writes what solution_not_checked() returns. */
void not_checked_list(struct solution *solution);

#endif
