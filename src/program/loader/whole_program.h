/* A file that is a whole program: what its atoms take from its main(). */
#ifndef PROGRAM_LOADER_WHOLE_PROGRAM_H
#define PROGRAM_LOADER_WHOLE_PROGRAM_H

#include "program/libc/shim.h"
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

/* Whether the instruction calls an atom's function or takes its address. */
bool whole_program_mentions_atom(const struct solution *solution, const struct assembly *at);

/* Whether a variable starts with the function's address, as a table of them does. */
bool whole_program_has_in_data(const struct solution *solution, const char *function);

/* Whether the instruction calls a function of the file that is linked, and is no atom's. Such calls
 * are followed so far. */
enum { DEEPEST_CALL = 3 };
bool whole_program_calls_own(const struct solution *solution, const struct assembly *at);

/* Whether only main() calls this function, and only to clean up, which is never run. */
bool whole_program_only_cleans_up(const struct solution *solution, const char *import);

/* How many arguments main() seems to want, with its name. */
int whole_program_argc(const struct solution *solution);

/* The struct that each atom is given, if a copy of it would do as well. */
struct argument_record whole_program_record(const struct solution *solution);

/* Excuse a hang if the program seems to count on its own arrivals or timing. */
void whole_program_find_assumptions(struct solution *solution);

#endif
