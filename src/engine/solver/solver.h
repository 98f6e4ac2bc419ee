/* The best move from any position of a challenge, and how many steps a win is from it. */
#ifndef ENGINE_SOLVER_SOLVER_H
#define ENGINE_SOLVER_SOLVER_H

#include "model/scenario/scenario.h"
#include "program/api/program.h"

enum outlook {
    OUTLOOK_UNKNOWN, /* see `reason` */
    OUTLOOK_NEVER,   /* no schedule of these atoms wins */
    OUTLOOK_LOST,    /* none from here does */
    OUTLOOK_WINNABLE,
};

struct advice {
    enum outlook outlook;
    /* False for a race or a crash, which a run may notice at another step than a search does. Then
     * the advice still leads to a win, but its counts must not be promised. */
    bool exact;
    int shortest;     /* from the start; 0 if unknown */
    int steps;        /* if winnable: the fewest from here; 0 once it is won */
    struct move move; /* the first of them */
    int back;         /* if lost: the fewest steps to take back */
    char reason[200]; /* a clause */
};

struct solver;

/* The scenario has a goal. It and the program outlive the solver, beside which no other search may
 * go on. With `plain`, no move is left out of the search: the oracle for tests. */
struct solver *solver_new(const struct scenario *scenario, const struct program *program,
                          bool plain);
void solver_free(struct solver *solver);

/* For the position after these moves. What it finds is kept, so later questions are quicker. */
struct advice solver_advise(struct solver *solver, const struct move *moves, size_t count);

#endif
