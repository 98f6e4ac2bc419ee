/* Seeded schedules at sizes that no search can cover. They may find a failure, and prove nothing.
 * The work is counted in steps, not in time, so the same program always gives the same result. */
#ifndef ENGINE_SAMPLER_SAMPLER_H
#define ENGINE_SAMPLER_SAMPLER_H

#include "engine/checker/counterexample.h"

enum { SAMPLED_MOLECULES = 20 };

struct sampling {
    struct search search; /* its atoms are not read, and keep_going() is told no states */
    int least, most;      /* molecules */
    /* One run cannot tell a livelock from slow progress, so this is asked whether the schedule
     * leads to a hang. It is given the search's context. */
    bool (*hangs)(void *context, const struct counterexample *example);
};

struct sample {
    int schedules;                 /* that were followed to their end */
    int molecules;                 /* the most in any of them */
    enum rule broken;              /* or RULE_COUNT */
    struct counterexample example; /* shortened; its trace is the caller's to free */
};

struct sample sampler_run(struct checker *checker, const struct sampling *sampling);

#endif
