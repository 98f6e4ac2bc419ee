/* The functions of a whole program, and what each does, as far as a guess at its parts needs. */
#ifndef PROGRAM_LOADER_CALL_GRAPH_H
#define PROGRAM_LOADER_CALL_GRAPH_H

#include "program/libc/shim.h"
#include "program/loader/assembly.h"
#include "program/loader/solution_private.h"

enum { MOST_FUNCTIONS = 64, BY_HELPER = 1 << ROLES, BY_BOTH = BY_HELPER - 1 };

struct function {
    struct assembly_symbol symbol;
    uint64_t callees;   /* a bit for each function */
    uint64_t handed;    /* likewise, for those whose address it takes */
    bool starts;        /* threads; if not, those functions are its callbacks */
    bool address_taken; /* as a thread's is */
    bool synchronizes;
    bool logs; /* it prints what its callers give it, so a bond is at one of those calls */
    /* What is printed before this line only announces an arrival. 0 if it never waits, and -1 if
     * it first does at a barrier, which may come after the bond. */
    int first_wait;
    int last_call;     /* the line of its last wait or post; 0 if it has none */
    bool ends_waiting; /* that is a wait, so that its caller may yet hold the others back */
    bool is_atom;
    bool by_each;        /* some call of it is not for the last atom alone */
    unsigned reached_by; /* a bit for each role, and BY_HELPER */
};

struct call_graph {
    const struct solution *solution;
    struct function functions[MOST_FUNCTIONS];
    int count;
    bool forks;
};

/* For the caller to free. */
struct call_graph *call_graph_of(const struct solution *solution);

/* NULL if there is none. */
struct function *call_graph_find(struct call_graph *graph, const char *name);

/* Add to `reached_by` of the function, if any, and of all that it calls. */
void call_graph_reach(struct call_graph *graph, struct function *function, unsigned by);

#endif
