/* A compiled solution, as the files of this folder share it. */
#ifndef PROGRAM_LOADER_SOLUTION_PRIVATE_H
#define PROGRAM_LOADER_SOLUTION_PRIVATE_H

#include "program/flow/flow.h"
#include "program/libc/bonds.h"
#include "program/loader/compile.h"
#include "program/loader/entries.h"

struct solution {
    char *path, *source;
    char *text;                /* as compiled */
    struct solution **rebuilt; /* by build; NULL until needed */
    struct doubt doubts[RULE_COUNT];
    enum solution_build build;
    struct shape shape;
    const struct language *language; /* if it is interpreted; then only `form` follows */
    struct form *form;
    bool runs_main;          /* as its set-up */
    struct flow_result flow; /* zeroed if the file needed no analysis; C++ has only a label */
    struct bond_sites bonds;
    struct compiled compiled;
    struct image image;
    struct debug_info debug;
    struct entries entries;
    bool only_prints_self;         /* no value of pthread_self() is compared or joined */
    bool has_empty_array;          /* as in struct loaded */
    bool *gaps;                    /* from image_gaps(), if the code was rewritten */
    struct local_variable *locals; /* likewise, from locals_list() */
    bool *library;                 /* as in struct loaded */
    bool catches;
    const char *open_array; /* a struct's last array of one element, or NULL */
    char not_checked[1024];
    int *lines; /* for each byte of image.code */
};

/* Whether the function or variable was kept, and so can be reached from the entry points. */
static inline bool solution_links(const struct solution *solution, const char *name)
{
    return image_symbol(&solution->image, name) != 0;
}

/* Leave the rule unchecked. Only the first reason for each rule is kept. */
void solution_doubt(struct solution *solution, enum rule rule, int line, const char *reason);

/* False, with the place and the name, if it uses what cannot be modelled. */
bool solution_audit(struct solution *solution, struct error *error);

#endif
