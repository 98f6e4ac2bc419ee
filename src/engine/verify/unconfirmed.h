/* A failure that the search found and its replay did not reach, in words. */
#ifndef ENGINE_VERIFY_UNCONFIRMED_H
#define ENGINE_VERIFY_UNCONFIRMED_H

#include "engine/verify/replay.h"

struct finding unconfirmed_explain(enum rule rule, const struct trace *trace,
                                   const struct replay *replay);

#endif
