/* One cell of the table: a strategy on a number of free threads, in a process of its own. */
#ifndef BENCH_CELL_H
#define BENCH_CELL_H

#include <signal.h>

#include "solution/solution.h"
#include "sync/parts.h"
#include "trace/rule.h"

/* A solution's parts, and as many again for what is known only by its spelling in a call. */
enum { MAX_PLACES = 2 * MAX_PARTS };

/* With neither a program nor a solution, the subject is libh2osync itself. */
struct cell {
    const char *name;
    const struct program *program;
    const struct solution *solution;
    struct recipe recipe;
    int threads; /* whole molecules */
    int64_t micros;
};

enum cell_end { CELL_UNFINISHED, CELL_MEASURED, CELL_BROKEN, CELL_LIMITED };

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
    enum cell_end end;
    enum rule rule;   /* if broken */
    char reason[200]; /* unless measured */
    struct figures figures;
};

/* CELL_UNFINISHED if it was interrupted. */
void cell_measure(const struct cell *cell, const volatile sig_atomic_t *interrupted,
                  struct measurement *measurement);

#endif
