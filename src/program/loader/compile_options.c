#include "program/loader/compile_options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/loader/instrument.h"

/* Every call stays a call, so that a return address gives a line, and -finstrument-functions shows
 * a release function that the file defines itself. Code that older compilers accepted still
 * compiles. */
#define COMMON_OPTIONS                                                                             \
    "-S -std=gnu17 -gdwarf-4 -g -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections "    \
    "-fno-common -fno-builtin -fno-inline -fgnu89-inline -fno-optimize-sibling-calls "             \
    "-finstrument-functions -fno-stack-protector -U_FORTIFY_SOURCE -fno-strict-aliasing "          \
    "-fno-asynchronous-unwind-tables -fdiagnostics-color=never -w -Wno-implicit-int "              \
    "-Wno-implicit-function-declaration -Wno-int-conversion -Wno-incompatible-pointer-types "      \
    "-Wno-return-mismatch -Wno-return-type "
#define GCC_OPTIONS COMMON_OPTIONS "-fmax-errors=10 -fkeep-static-functions "
/* __SCE__ keeps <immintrin.h> to the extensions that are enabled; the others cannot be emitted. */
#define CLANG_OPTIONS COMMON_OPTIONS "-ferror-limit=10 -femit-all-decls -D__SCE__ "

#define GCC_HOOKS "-fsanitize=thread --param=tsan-instrument-func-entry-exit=0 "
#define CLANG_HOOKS                                                                                \
    "-fsanitize=thread -mllvm -tsan-instrument-func-entry-exit=0 "                                 \
    "-mllvm -tsan-instrument-read-before-write "

/* Even -Og drops the second read of a variable that was just written. */
#define EVERY_ACCESS "-O0 -fno-omit-frame-pointer -fno-stack-clash-protection " INSTRUMENT_OPTIONS

/* On ARM64, atomics would otherwise call helpers that ask libc what the processor can do. */
#ifdef __aarch64__
#define INLINE_ATOMICS "-mno-outline-atomics "
#else
#define INLINE_ATOMICS ""
#endif

/* gcc would move the path to a failed assert() out of its function, which then has no one span. */
#define WHOLE_FUNCTIONS "-fno-reorder-blocks-and-partition "

/* The options of SOLUTION_VERSION_1 decide the steps of saved runs, and must never change. */
static const char *const gcc_options[] = {
    [SOLUTION_INSTRUMENTED] = GCC_OPTIONS GCC_HOOKS EVERY_ACCESS "-fsanitize=bounds-strict",
    [SOLUTION_VERSION_1] = GCC_OPTIONS GCC_HOOKS "-Og",
    [SOLUTION_PLAIN] = GCC_OPTIONS INLINE_ATOMICS WHOLE_FUNCTIONS "-O2",
};
static const char *const clang_options[] = {
    [SOLUTION_INSTRUMENTED] = CLANG_OPTIONS CLANG_HOOKS EVERY_ACCESS "-fsanitize=array-bounds",
    [SOLUTION_VERSION_1] = CLANG_OPTIONS CLANG_HOOKS "-O0",
    [SOLUTION_PLAIN] = CLANG_OPTIONS INLINE_ATOMICS "-O2",
};

/* libstdc++ is to check its preconditions, and to leave no template to its shared library. Frame
 * pointers lead from a header to the user's line. */
#define CPP_OPTIONS                                                                                \
    "-S -xc++ -std=gnu++20 -gdwarf-4 -g -fPIC -fvisibility=hidden -ffunction-sections "            \
    "-fdata-sections -fno-builtin -fno-inline -fno-optimize-sibling-calls -fno-rtti "              \
    "-fno-omit-frame-pointer -finstrument-functions -fno-stack-protector -U_FORTIFY_SOURCE "       \
    "-fno-strict-aliasing -fno-asynchronous-unwind-tables -fdiagnostics-color=never -w "           \
    "-D_GLIBCXX_ASSERTIONS -Wno-narrowing " INLINE_ATOMICS
#define GXX_OPTIONS CPP_OPTIONS "-fmax-errors=3 -fpermissive -fno-gnu-unique "
#define CLANGXX_OPTIONS CPP_OPTIONS "-ferror-limit=3 -fno-strict-return -fstandalone-debug "
#define CPP_HOOKS EVERY_ACCESS "-D__H2OVIZ_HOOKS "

/* By whether it is clang, and then whether it is instrumented. g++ would optimize away all that
 * follows a missing `return`, which is common in a thread's function. */
static const char *const cpp_options[2][2] = {
    { GXX_OPTIONS "-O0", GXX_OPTIONS GCC_HOOKS CPP_HOOKS "-fsanitize=bounds-strict" },
    { CLANGXX_OPTIONS "-O2", CLANGXX_OPTIONS CLANG_HOOKS CPP_HOOKS "-fsanitize=array-bounds" },
};

/* A local that was never set must not pass for 0, nor differ between a search and its replay.
 * gcc has this from version 12. instrument() does better. */
#define FILL_LOCALS "-ftrivial-auto-var-init=pattern"

/* From version 15, clang takes any array at the end of a struct to be open. With this, as before,
 * it takes only one of 0 or 1 elements to be. For gcc, see libc/shim_access.c. */
#define BOUND_LAST_ARRAYS "-fstrict-flex-arrays=1"

bool compile_options_rewrite(enum solution_build build)
{
    return INSTRUMENT_AVAILABLE && build == SOLUTION_INSTRUMENTED;
}

bool compile_options_choose(struct compile_options *options, const struct compiler *compiler,
                            enum solution_build build, struct error *error)
{
    /* A compiler that lacks an option names it. */
    char *version = NULL;
    const enum compiler_result result =
        compiler_run(compiler, FILL_LOCALS " " BOUND_LAST_ARRAYS " --version",
                     (const char *const[]){ NULL }, &version, error);
    const bool clang = strstr(version, "clang") != NULL;
    const bool fills = !compile_options_rewrite(build) && !strstr(version, FILL_LOCALS);
    const bool bounds =
        build == SOLUTION_INSTRUMENTED && clang && !strstr(version, BOUND_LAST_ARRAYS);
    snprintf(options->line, sizeof options->line, "%s %s %s",
             compiler->cpp ? cpp_options[clang][build != SOLUTION_PLAIN]
                           : (clang ? clang_options : gcc_options)[build],
             fills ? FILL_LOCALS : "", bounds ? BOUND_LAST_ARRAYS : "");
    free(version);
    return result != COMPILER_DID_NOT_RUN;
}
