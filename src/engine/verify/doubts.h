/* What a search of a user's file cannot vouch for. */
#ifndef ENGINE_VERIFY_DOUBTS_H
#define ENGINE_VERIFY_DOUBTS_H

#include "engine/verify/proof.h"

/* Add to a finished verdict the doubts that the file's text raises, those that the search met, and
 * those that its memory orders raise in seeded runs. */
void doubts_apply(const struct verify_request *request, const struct caveats *caveats,
                  struct verdict *verdict);

/* Leaves `crash` unchecked if this processor lacks some of its checks. A pass stays a pass. */
void doubts_add_unwatched(struct verdict *verdict, const struct solution *solution);

#endif
