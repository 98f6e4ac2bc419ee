/* A user's own file, unmodified. Its extension says whether it is compiled or interpreted. */
#ifndef PROGRAM_LOADER_SOLUTION_H
#define PROGRAM_LOADER_SOLUTION_H

#include "base/embedded.h"
#include "model/events/rule.h"
#include "model/scenario/shape.h"
#include "program/api/program.h"

enum solution_build {
    SOLUTION_INSTRUMENTED, /* each access to shared memory is a call: for stepping and search */
    SOLUTION_VERSION_1,    /* the same with the steps that version 1 of the scenario format names */
    SOLUTION_PLAIN,        /* optimized, and only its synchronization is routed: for free threads */
    SOLUTION_BUILDS,
};

struct solution;

/* Whether the name has the extension of a language that is accepted. */
bool solution_is_file(const char *path);

/* Whether that language is C or C++. */
bool solution_is_compiled(const char *path);

/* Compile the file and check what it uses. None of its code runs, and no file is left behind.
 * NULL on failure; then *diagnostics is the compiler's own message, cleaned, for the caller to
 * free, or NULL if the error says it all. */
struct solution *solution_compile(const char *path, enum solution_build build, char **diagnostics,
                                  struct error *error);

/* The same for a file that is built into the program. */
struct solution *solution_compile_bundled(const struct embedded *file, enum solution_build build,
                                          struct error *error);

/* The file as a command takes it: compiled with its parts named by `shape`, and its releases
 * checked. */
struct solution *solution_prepare(const char *path, const struct shape *shape,
                                  enum solution_build build, char **diagnostics,
                                  struct error *error);

void solution_free(struct solution *solution);

/* The same text in another build, which is compiled when first asked for and belongs to `solution`.
 * NULL on failure. */
const struct solution *solution_rebuilt(const struct solution *solution, enum solution_build build,
                                        struct error *error);

/* Why a rule cannot be judged for this file, whatever it does. */
struct doubt {
    int line;
    char reason[200]; /* a clause; empty if there is no doubt */
    bool excuses;     /* it is a doubt about a failure, and leaves a pass alone */
    bool by_number;   /* the excuse is only that main() starts another number of atoms */
};

/* Indexed by rule. */
const struct doubt *solution_doubts(const struct solution *solution);

/* Those of the program that is loaded, if it is in a state after its set-up. */
struct own_atoms solution_own_atoms(void);

/* Whether an atom bonds as it comes to a barrier, and so before its partners may have arrived. */
bool solution_bonds_early(const struct solution *solution);

/* Whether it has atomic operations, whose memory orders a search does not model. */
bool solution_has_atomics(const struct solution *solution);

/* Whether its language says what unsynchronized accesses do, so that `race` is not required. */
bool solution_defines_races(const struct solution *solution);

const char *solution_path(const struct solution *solution);

/* Cleaned, with tabs expanded. */
const char *solution_source(const struct solution *solution);

/* False, with the reason, unless the problem is one that such a file can be asked for. */
bool solution_accepts(const struct problem *problem, struct error *error);

/* Only in a child process, and once: this runs the user's code, and it stays loaded. It needs no
 * descriptor of the parent's. `problem` says which element is H and which O. */
const struct program *solution_load(const struct solution *solution, const struct problem *problem,
                                    struct error *error);

/* Whether it is machine code without the hooks of instrument.h, as on ARM64. */
bool solution_is_partly_watched(const struct solution *solution);

/* The kinds of fault that an `ok` for this file does not rule out, and why; or NULL. */
const char *solution_not_checked(const struct solution *solution);

/* Whether it has an h2oFree() that nothing runs. */
bool solution_skips_free(const struct solution *solution);

#endif
