/* Every arrival order and interleaving of a set of atoms, breadth first, on the real program.
 * assets/docs/search.md explains the reductions and why they lose nothing. */
#ifndef ENGINE_CHECKER_SEARCH_H
#define ENGINE_CHECKER_SEARCH_H

#include "engine/checker/caveats.h"
#include "model/events/move.h"
#include "model/rules/rules.h"
#include "program/api/fault.h"
#include "program/api/program.h"

enum { MAX_SEARCH_ATOMS = 512 };

enum search_mode {
    SEARCH_REDUCED,  /* steps that no other thread can observe are run at once */
    SEARCH_SHORTEST, /* one step per move; stops at the first failure, which is a shortest */
    SEARCH_PLAIN,    /* all that the machine can do: the oracle for the other two */
};

struct search {
    enum search_mode mode;
    bool no_symmetry;
    int atoms[MAX_ELEMENTS];
    rule_set wanted;  /* unless the mode is PLAIN, `order` must be wanted alone */
    rule_set stop_at; /* the search ends as soon as one of these breaks */
    bool spurious;
    bool closing; /* the program's close may be called at any moment, and arrivals go on */
    size_t memory_limit;
    const char *memory_reason; /* if not NULL, it follows the figure when that limit is reported */
    /* If not NULL, asked now and then; false ends the search. */
    bool (*keep_going)(void *context, uint64_t states);
    void *context;
};

/* A schedule that breaks a rule. */
struct trace {
    struct move *moves;
    size_t length;
    struct fault_report fault; /* of a crash */
};

enum coverage {
    COVERAGE_WHOLE,
    COVERAGE_DEAD_ENDS, /* some runs crashed or released without end, so were not followed */
    COVERAGE_STOPPED,   /* by keep_going(), or at the first failure */
    COVERAGE_LIMIT,     /* see `limit` */
};

struct findings {
    enum coverage coverage; /* only COVERAGE_WHOLE proves anything of the unbroken rules */
    rule_set broken;
    struct trace traces[RULE_COUNT];
    uint64_t states;
    const char *warning; /* or NULL */
    int warning_line;
    struct error limit;
    char growing[120]; /* if it could not finish, perhaps why: "n keeps growing (line 5)" */
};

/* What searches of one program share. Both arguments must outlive it. */
struct checker *checker_new(const struct program *program, const struct problem *problem);
void checker_free(struct checker *checker);
struct caveats checker_caveats(const struct checker *checker);

struct findings checker_search(struct checker *checker, const struct search *search);
void findings_free(struct findings *findings);

#endif
