/* Shortening a failing schedule: leave a part out, and keep the rest if it still fails. */
#ifndef ENGINE_SAMPLER_SHRINK_H
#define ENGINE_SAMPLER_SHRINK_H

#include "engine/checker/counterexample.h"

/* Replaces `example` by one that breaks `rule` with fewer molecules, but no fewer than `least`, or
 * in fewer steps. The work is bounded and the result repeats. */
void shrink(struct checker *checker, const struct search *search, enum rule rule, int least,
            struct counterexample *example);

#endif
