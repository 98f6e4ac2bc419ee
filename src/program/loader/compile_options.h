/* The options with which gcc or clang turns a user's file into assembly, for each build. */
#ifndef PROGRAM_LOADER_COMPILE_OPTIONS_H
#define PROGRAM_LOADER_COMPILE_OPTIONS_H

#include "program/loader/compiler.h"
#include "program/loader/solution.h"

struct compile_options {
    char line[1024]; /* between spaces */
};

/* Runs the compiler to learn which it is. False if it cannot be run. */
bool compile_options_choose(struct compile_options *options, const struct compiler *compiler,
                            enum solution_build build, struct error *error);

/* Whether the assembly of this build is to go through instrument(). */
bool compile_options_rewrite(enum solution_build build);

#endif
