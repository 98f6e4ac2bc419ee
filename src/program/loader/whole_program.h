/* A file that is a whole program: whether it depends on its main(), and where its atoms bond. */
#ifndef PROGRAM_LOADER_WHOLE_PROGRAM_H
#define PROGRAM_LOADER_WHOLE_PROGRAM_H

#include "program/libc/shim.h"
#include "program/loader/assembly.h"
#include "program/loader/solution_private.h"

#define LOG_COMMAND "h2oviz check LOG --match '([HO]) [0-9]+: creating'"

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

/* The struct that each atom is given, if a copy of it would do as well. */
struct argument_record whole_program_record(const struct solution *solution);

/* Fill solution->bonds from its shape. */
bool whole_program_find_bonds(struct solution *solution, struct error *error);

/* Whether the instruction calls printf or its kin. */
bool whole_program_prints(const struct assembly *at);

/* Add to the error the command that would probably work, or else which options there are. The file
 * has been compiled, and need not have been linked with its atoms. Returns false. */
bool whole_program_suggest(const struct solution *solution, struct error *error);

/* Whether the instruction calls one of these functions, which have spaces between them. */
bool whole_program_calls(const struct assembly *at, const char *names);

/* Whether this part of the shape, a list of places, has the function. */
bool whole_program_names(const struct solution *solution, enum shape_part part,
                         const char *function);

/* Whether a function's name suggests that it is where atoms bond. */
bool whole_program_may_bond(const char *function);

/* Excuse a hang if the program seems to count on its own arrivals or timing. */
void whole_program_find_assumptions(struct solution *solution);

/* Add to a refusal the way to judge a file that no search can take, if this is one. */
void whole_program_suggest_log(const char *path, const char *text, struct error *error);

#endif
