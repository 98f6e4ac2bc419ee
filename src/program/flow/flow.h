/* Where a C file's random numbers, clock readings and thread ids go. A search tries only one value
 * of each, which is sound just if they reach nothing but sleeps, deadlines and output. Ids may also
 * be compared for equality.
 *
 * This is a taint analysis of the preprocessed source, so it is the same for every compiler and
 * processor. It ignores the order of statements and merges all calls of a function: it may refuse
 * a harmless file, but does not miss a flow, short of a pointer that overruns its array or member.
 */
#ifndef PROGRAM_FLOW_FLOW_H
#define PROGRAM_FLOW_FLOW_H

#include "base/error.h"

struct flow_request {
    const char *text;              /* preprocessed, with line markers */
    const char *file;              /* as those name the user's own */
    const char *set_up, *atoms[2]; /* the names of its entry points */
    bool (*is_bond)(const void *context, const char *function, int line); /* of a call; or NULL */
    bool (*is_reachable)(const void *context, const char *function);
    const void *context;
    bool skips_system; /* the bodies of functions from headers whose names begin with "_" */
};

/* Of the struct that the atoms' argument points to. Each name has a space after it. */
struct flow_members {
    int count; /* that are used; 0 if it is no struct, or if its address matters */
    char used[256];
    char labels[256]; /* those of them that steer nothing */
};

/* Which part of an atom's argument only names the atom, and steers nothing. */
enum label {
    LABEL_NONE,
    LABEL_ARGUMENT,
    LABEL_TARGET, /* if the argument is an address: the number there, which is only read */
};

struct flow_result {
    int line;            /* of the call that is refused; 0 if it is in a header */
    bool compares_self;  /* some value of pthread_self() is compared or joined */
    bool shuffles;       /* main() picks some place in memory by a random number */
    bool sizes_vary;     /* a tainted value decides how many bytes some call reads or writes */
    bool frees_argument; /* known only if there is a label, or there are members */
    enum label label;
    struct flow_members members; /* if there is none */
};

/* Whether a file that imports this function needs the analysis. */
bool flow_is_source(const char *function);

/* False, with the call's name and the line that it steers, if the file must be refused. */
bool flow_check(const struct flow_request *request, struct flow_result *result,
                struct error *error);

#endif
