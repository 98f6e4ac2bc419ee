/* Walking the way to a state again once a search is over, to tell what was found there. */
#ifndef ENGINE_CHECKER_RETRACE_H
#define ENGINE_CHECKER_RETRACE_H

#include "engine/checker/bfs.h"

/* Take the moves to a failure again, writing down each step. */
void retrace_failure(struct bfs *bfs, enum rule rule, const struct trace *set_up,
                     const uint32_t *named);

/* Extend the trace with steps that stay in the cycle, enough that a replay repeats a state. */
void retrace_cycle(struct bfs *bfs, const uint32_t *component, uint32_t home);

/* Say in the findings what keeps growing, if anything does. */
void retrace_growth(struct bfs *bfs);

#endif
