/* What a search of a user's file cannot vouch for. */
#ifndef ENGINE_VERIFY_DOUBTS_H
#define ENGINE_VERIFY_DOUBTS_H

#include "model/rules/validator.h"
#include "model/scenario/scenario.h"
#include "program/loader/solution.h"

/* Add to a finished verdict the doubts that the file's text raises, and those that its memory
 * orders raise in a few seeded runs. `solution` may be NULL, for a built-in strategy. */
void doubts_apply(const struct scenario *scenario, const struct solution *solution,
                  struct verdict *verdict);

#endif
