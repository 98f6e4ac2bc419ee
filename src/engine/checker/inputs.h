/* All that the threads learn from outside their own stacks in one move: each call, its result, and
 * the bytes that it names, with their shadows. A thread with the same state and the same inputs
 * does the same. */
#ifndef ENGINE_CHECKER_INPUTS_H
#define ENGINE_CHECKER_INPUTS_H

#include "engine/checker/liveness.h"

struct input {
    uintptr_t slot, word;
};

struct inputs {
    const struct checker *checker;
    const struct liveness *liveness;
    struct input *items; /* empty it before each move */
    size_t count, capacity;
};

/* Record from now on. `inputs` must not move. */
void inputs_attach(struct inputs *inputs, const struct checker *checker,
                   const struct liveness *liveness, struct coroutines *coroutines);

#endif
