/* One measurement of `bench`: a strategy on a number of free threads, in a process of its own. */
#ifndef ENGINE_BENCH_TRIAL_H
#define ENGINE_BENCH_TRIAL_H

#include <stdatomic.h>

#include "model/events/rule.h"
#include "program/api/parts.h"
#include "program/loader/solution.h"

/* A solution's parts, and as many again for what is known only by its spelling in a call. */
enum { MAX_PLACES = 2 * MAX_PARTS };

/* With neither a program nor a solution, the subject is libh2osync itself. */
struct trial {
    const char *name;
    const struct program *program;
    const struct solution *solution;
    struct problem problem;
    int threads; /* whole molecules */
    int64_t micros;
};

enum trial_end { TRIAL_UNFINISHED, TRIAL_MEASURED, TRIAL_BROKEN, TRIAL_LIMITED };

struct blocked {
    struct variable_name name;
    double share; /* of all the callers' time */
};

struct figures {
    double rate;        /* molecules a second */
    double switches;    /* for each molecule */
    double median, p99; /* microseconds */
    int unserved;       /* callers that finished no wait in the timed pass */
    int places;
    struct blocked blocked[MAX_PLACES]; /* greatest first */
};

struct measurement {
    enum trial_end end;
    enum rule rule;   /* if broken */
    char reason[200]; /* unless measured */
    struct figures figures;
};

/* TRIAL_UNFINISHED if it was interrupted. */
void trial_measure(const struct trial *trial, const atomic_bool *interrupted,
                   struct measurement *measurement);

/* The trial's process: warm up, time the waits, then count molecules with the clocks off. */
_Noreturn void passes_run(const struct trial *trial, struct measurement *measurement);

#endif
