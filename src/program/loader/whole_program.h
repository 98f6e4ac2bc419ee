/* A file that is a whole program: whether it depends on its main(), and where its atoms bond. */
#ifndef PROGRAM_LOADER_WHOLE_PROGRAM_H
#define PROGRAM_LOADER_WHOLE_PROGRAM_H

#include "program/loader/assembly.h"
#include "program/loader/solution_private.h"

enum main_use {
    MAIN_UNUSED,
    MAIN_PASSES_ARGUMENTS, /* which the atoms may not need */
    MAIN_SETS_UP,          /* it changes what the atoms use, or starts other threads */
};

/* Of a file that was linked without its main(). MAIN_UNUSED if it has a set-up function, or if
 * main() does not start the atoms. */
enum main_use whole_program_main(const struct solution *solution);

/* How many arguments main() seems to want, with its name. */
int whole_program_argc(const struct solution *solution);

/* Fill solution->bonds from its shape. */
bool whole_program_find_bonds(struct solution *solution, struct error *error);

/* Whether the instruction calls printf or its kin. */
bool whole_program_prints(const struct assembly *at);

/* Add to the error the command that would probably work, or else which options there are. The file
 * has been compiled, and need not have been linked with its atoms. Returns false. */
bool whole_program_suggest(const struct solution *solution, struct error *error);

#endif
