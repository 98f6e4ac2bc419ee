#include "program/loader/compile.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "program/flow/guards.h"
#include "program/libc/unset.h"
#include "program/loader/compiler.h"
#include "program/loader/cpp_unit.h"
#include "program/loader/instrument.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"

enum { OUTPUT_FILE_LIMIT = 64 << 20 };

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

/* The options of SOLUTION_VERSION_1 decide the steps of saved runs, and must never change. */
static const char *const gcc_options[] = {
    [SOLUTION_INSTRUMENTED] = GCC_OPTIONS GCC_HOOKS EVERY_ACCESS "-fsanitize=bounds",
    [SOLUTION_VERSION_1] = GCC_OPTIONS GCC_HOOKS "-Og",
    [SOLUTION_PLAIN] = GCC_OPTIONS "-O2",
};
static const char *const clang_options[] = {
    [SOLUTION_INSTRUMENTED] = CLANG_OPTIONS CLANG_HOOKS EVERY_ACCESS "-fsanitize=array-bounds",
    [SOLUTION_VERSION_1] = CLANG_OPTIONS CLANG_HOOKS "-O0",
    [SOLUTION_PLAIN] = CLANG_OPTIONS "-O2",
};

/* libstdc++ is to check its preconditions, and to leave no template to its shared library. Frame
 * pointers lead from a header to the user's line. */
#define CPP_OPTIONS                                                                                \
    "-S -xc++ -std=gnu++20 -gdwarf-4 -g -fPIC -fvisibility=hidden -ffunction-sections "            \
    "-fdata-sections -fno-builtin -fno-inline -fno-optimize-sibling-calls -fno-rtti "              \
    "-fno-omit-frame-pointer -finstrument-functions -fno-stack-protector -U_FORTIFY_SOURCE "       \
    "-fno-strict-aliasing -fno-asynchronous-unwind-tables -fdiagnostics-color=never -w "           \
    "-D_GLIBCXX_ASSERTIONS -Wno-narrowing "
#define GXX_OPTIONS CPP_OPTIONS "-fmax-errors=3 -fpermissive -fno-gnu-unique "
#define CLANGXX_OPTIONS CPP_OPTIONS "-ferror-limit=3 -fno-strict-return -fstandalone-debug "
#define CPP_HOOKS EVERY_ACCESS "-D__H2OVIZ_HOOKS "

/* By whether it is clang, and then whether it is instrumented. g++ would optimize away all that
 * follows a missing `return`, which is common in a thread's function. */
static const char *const cpp_options[2][2] = {
    { GXX_OPTIONS "-O0", GXX_OPTIONS GCC_HOOKS CPP_HOOKS "-fsanitize=bounds" },
    { CLANGXX_OPTIONS "-O2", CLANGXX_OPTIONS CLANG_HOOKS CPP_HOOKS "-fsanitize=array-bounds" },
};

/* A local that was never set must not pass for 0, nor differ between a search and its replay.
 * gcc has this from version 12. instrument() does better. */
#define FILL_LOCALS "-ftrivial-auto-var-init=pattern"

/* What the entry points cannot reach is dropped. Its debug information is left at address 0, so
 * the rest is put well clear of that. */
#define LINK_OPTIONS                                                                               \
    "-shared -nostdlib -Wl,--gc-sections,-Bsymbolic,-z,relro,-z,now,-Ttext-segment=0x10000000"

/* glibc's own cleanup macros call sigsetjmp(), whose scrambled pointers a search cannot compare. */
#define CLEANUP_MACROS                                                                             \
    "#undef pthread_cleanup_push\n#undef pthread_cleanup_pop\n"                                    \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\n"                                                   \
    "void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);\n"    \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\n"                                                   \
    "void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *, int);\n"                          \
    "#define pthread_cleanup_push(routine, argument) do { struct _pthread_cleanup_buffer "         \
    "__handler; _pthread_cleanup_push(&__handler, routine, argument); do {\n"                      \
    "#define pthread_cleanup_pop(run) ; } while (0); _pthread_cleanup_pop(&__handler, run); } "    \
    "while (0)\n"

#define CORE_HEADERS                                                                               \
    "#include <pthread.h>\n#include <semaphore.h>\n#include <stdio.h>\n#include "                  \
    "<stdlib.h>\n" CLEANUP_MACROS

/* Headers put before a file that forgot its own. Its names may clash with theirs, so each further
 * attempt to compile it supplies fewer. */
static const char *const headers[] = {
    "#define _GNU_SOURCE\n" CORE_HEADERS "#include <assert.h>\n#include <errno.h>\n#include "
    "<fcntl.h>\n#include <limits.h>\n#include <stdatomic.h>\n"
    "#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>\n#include <sys/time.h>\n"
    "#include <threads.h>\n#include <time.h>\n#include <unistd.h>\n",
    CORE_HEADERS,
    "",
};
static const char *const declarations[] = { "void releaseHydrogen(), releaseOxygen();\n", "" };

/* These would hide accesses or releases. */
static const char forbidden[] =
    "#pragma GCC poison no_sanitize no_sanitize_thread __no_sanitize__ __no_sanitize_thread__ "
    "disable_sanitizer_instrumentation no_instrument_function __no_instrument_function__\n";

#define SUPPLIED "#line 1 \"<supplied by h2oviz>\"\n"

#define MACRO_ERROR                                                                                \
    "releaseHydrogen and releaseOxygen must be functions: a macro cannot be observed"

/* clang gives a weak compare-and-swap the hook of a strong one, which cannot fail without cause.
 * gcc makes atomic_init() a relaxed store, where C has a plain one. */
static const char exact_atomics[] =
    "#ifdef __clang__\n"
    "_Bool __tsan_atomic_compare(const volatile void *, void *, __uint128_t, int, int, int, int);\n"
    "#define __atomic_compare_exchange_n(o, e, d, weak, s, f) __tsan_atomic_compare(o, e, "
    "((union { __typeof__(*(e)) v_; __uint128_t w_; }){ d }).w_, sizeof *(e), weak, s, f)\n"
    "#define __atomic_compare_exchange(o, e, d, weak, s, f) "
    "__atomic_compare_exchange_n(o, e, *(d), weak, s, f)\n"
    "#define __c11_atomic_compare_exchange_weak(o, e, d, s, f) "
    "__atomic_compare_exchange_n(o, e, d, 1, s, f)\n"
    "#elif defined atomic_init\n#undef atomic_init\n"
    "#define atomic_init(o, v) ((void)(*(__typeof__((void)0, *(o)) *)(o) = (v)))\n"
    "#endif\n";

static const char epilogue[] = "\n\n#if defined releaseHydrogen || defined releaseOxygen\n"
                               "#error " MACRO_ERROR "\n"
                               "#endif\n";

struct compilation {
    struct compiler compiler;
    const char *source, *name, *options;
    enum solution_build build;
    const char *extra_option; /* or NULL */
    const char *const *roots;
    char *folder; /* where its local headers are */
    char **diagnostics;
    struct error *error;
};

static bool close_written(FILE *file, struct error *error)
{
    return (file && fclose(file) == 0) ||
           error_limit(error, "cannot write a temporary file: %s", strerror(errno));
}

/* These pragmas would undo EVERY_ACCESS, and people paste them from programming contests. */
static void write_without_tuning(FILE *file, const char *source)
{
    for (size_t length; *source; source += length) {
        char name[sizeof "optimize"] = "";
        length = strcspn(source, "\n");
        const bool pragma = source[strspn(source, " \t")] == '#' &&
                            sscanf(source, " # pragma GCC %8[a-z]", name) == 1;
        if (!pragma || (strcmp(name, "optimize") != 0 && strcmp(name, "target") != 0))
            fwrite(source, 1, length, file);
        if (source[length])
            fputc(source[length++], file);
    }
}

/* The compiler reads a copy, so the file's name is never an argument. */
static bool write_unit(const struct compilation *job, const char *included, const char *declared)
{
    FILE *file = fopen(compiler_file(&job->compiler, "unit.c").text, "we");
    if (file) {
        fprintf(file, SUPPLIED "%s%s%s", included, declared, forbidden);
        fputs(job->build == SOLUTION_INSTRUMENTED ? exact_atomics : "", file);
        fprintf(file, "#line 1 \"%s\"\n", job->name);
        if (job->build == SOLUTION_INSTRUMENTED)
            write_without_tuning(file, job->source);
        else
            fputs(job->source, file);
        fputs(epilogue, file);
    }
    return close_written(file, job->error);
}

static size_t count_errors(const char *output)
{
    size_t count = 0;
    for (; (output = strstr(output, "error: ")); output++)
        count++;
    return count;
}

/* Keep the shortest list of errors: the others include clashes with the supplied headers. */
static void keep_fewest_errors(char **best, char *output)
{
    if (*best && count_errors(*best) <= count_errors(output)) {
        free(output);
        return;
    }
    free(*best);
    *best = output;
    /* After an error, gcc remarks on those of our own -Wno- options that it does not know. */
    char *remark = strstr(output, "At top level:\ncc1: note: unrecognized command-line option");
    remark = remark ? remark : strstr(output, "cc1: note: unrecognized command-line option");
    if (remark)
        *remark = '\0';
    text_clean(output);
}

static bool explain_rejection(const struct compilation *job)
{
    const int macro = source_release_macro(job->source), fence = source_fence(job->source);
    if (macro && strstr(*job->diagnostics, MACRO_ERROR)) {
        free(*job->diagnostics);
        *job->diagnostics = NULL;
        return error_set(job->error,
                         "line %d: " MACRO_ERROR ". Delete that #define: h2oviz supplies both",
                         macro);
    }
    if (fence)
        return error_set(
            job->error,
            "does not compile: line %d is a Markdown fence; keep only the code between the fences",
            fence);
    if (job->compiler.cpp)
        return error_set(job->error, "does not compile, or uses a part of the C++ library that is "
                                     "not modelled");
    return error_set(job->error, source_is_cpp(job->source)
                                     ? "does not compile: it looks like C++, so name it FILE.cpp"
                                     : "does not compile");
}

static enum compiler_result attempt_unit(const struct compilation *job,
                                         const char *const *arguments)
{
    char *output = NULL;
    const enum compiler_result result =
        compiler_run(&job->compiler, job->options, arguments, &output, job->error);
    keep_fewest_errors(job->diagnostics, output);
    if (result != COMPILER_REJECTED) {
        free(*job->diagnostics);
        *job->diagnostics = NULL;
    }
    return result;
}

static bool write_cpp_unit(const struct compilation *job, const struct cpp_unit *unit,
                           enum cpp_attempt attempt)
{
    FILE *file = fopen(compiler_file(&job->compiler, "unit.c").text, "we");
    if (file) {
        fputs(SUPPLIED, file);
        cpp_write_prelude(file, unit, attempt);
        fprintf(file, CLEANUP_MACROS "%s#line 1 \"%s\"\n", forbidden, job->name);
        write_without_tuning(file, unit->source);
        fprintf(file, "%s" SUPPLIED "%s", epilogue, unit->entries);
    }
    return close_written(file, job->error);
}

static bool translate_cpp(const struct compilation *job)
{
    if (!cpp_write_headers(&job->compiler, job->error))
        return false;
    const struct cpp_unit unit = cpp_unit_of(job->source, job->roots);
    const struct compiler_path text = compiler_file(&job->compiler, "unit.c");
    const struct compiler_path assembly = compiler_file(&job->compiler, "unit.s");
    const struct compiler_path library = compiler_file(&job->compiler, CPP_HEADER_FOLDER);
    const char *const arguments[] = { cpp_unit_throws(&unit) ? "-fexceptions" : "-fno-exceptions",
                                      "-isystem",
                                      library.text,
                                      "-iquote",
                                      job->folder,
                                      "-o",
                                      assembly.text,
                                      text.text,
                                      job->extra_option,
                                      NULL };
    enum compiler_result result = unit.is_ambiguous ? COMPILER_DID_NOT_RUN : COMPILER_REJECTED;
    if (unit.is_ambiguous)
        error_set(job->error,
                  "has %s() in several classes; call just one of them H2O, and that "
                  "will be checked",
                  job->roots[0]);
    for (enum cpp_attempt i = 0; i < CPP_ATTEMPTS && result == COMPILER_REJECTED; i++)
        result =
            write_cpp_unit(job, &unit, i) ? attempt_unit(job, arguments) : COMPILER_DID_NOT_RUN;
    cpp_unit_free(&unit);
    return result == COMPILER_REJECTED ? explain_rejection(job) : result == COMPILER_SUCCEEDED;
}

static bool translate(const struct compilation *job)
{
    const struct compiler_path unit = compiler_file(&job->compiler, "unit.c");
    const struct compiler_path assembly = compiler_file(&job->compiler, "unit.s");
    const char *const arguments[] = { "-iquote", job->folder,       "-o", assembly.text,
                                      unit.text, job->extra_option, NULL };
    for (size_t attempt = 0; attempt < ARRAY_LEN(headers) * ARRAY_LEN(declarations); attempt++) {
        if (!write_unit(job, headers[attempt / ARRAY_LEN(declarations)],
                        declarations[attempt % ARRAY_LEN(declarations)]))
            return false;
        const enum compiler_result result = attempt_unit(job, arguments);
        if (result != COMPILER_REJECTED)
            return result == COMPILER_SUCCEEDED;
        if (source_is_cpp(job->source) && strstr(*job->diagnostics, "fatal error"))
            break;
    }
    return explain_rejection(job);
}

static bool preprocess(const struct compilation *job, struct compiled *compiled)
{
    const struct compiler_path unit = compiler_file(&job->compiler, "unit.c");
    const struct compiler_path text = compiler_file(&job->compiler, "unit.i");
    const char *const arguments[] = {
        "-E", "-iquote", job->folder, "-o", text.text, unit.text, NULL
    };
    char *output = NULL;
    size_t size = 0;
    if (compiler_run(&job->compiler, job->options, arguments, &output, job->error) !=
        COMPILER_DID_NOT_RUN)
        compiled->preprocessed = file_read(text.text, OUTPUT_FILE_LIMIT, &size, job->error);
    free(output);
    return compiled->preprocessed != NULL;
}

/* Compiles the file again, if any of its locals needs a guard. gcc keeps them in the order of their
 * declarations only if they are too small to share a place. */
static bool guard_locals(const struct compilation *job, struct compiled *compiled)
{
    if (!compiled->rewritten)
        return true;
    bool runs_main = false;
    for (const char *const *root = job->roots; *root; root++)
        runs_main |= strcmp(*root, "main") == 0;
    char *guarded = NULL, *output = NULL;
    compiled->unguarded = !guards_add(compiled->preprocessed, job->name, runs_main, &guarded);
    if (!guarded)
        return true;
    const struct compiler_path text = compiler_file(&job->compiler, "guarded.i");
    const struct compiler_path assembly = compiler_file(&job->compiler, "guarded.s");
    const char *const arguments[] = { "--param=min-size-for-stack-sharing=2000000000",
                                      "-o",
                                      assembly.text,
                                      text.text,
                                      job->extra_option,
                                      NULL };
    FILE *file = fopen(text.text, "we");
    if (file)
        fputs(guarded, file);
    const enum compiler_result result =
        close_written(file, job->error)
            ? compiler_run(&job->compiler, job->options, arguments, &output, job->error)
            : COMPILER_DID_NOT_RUN;
    free(guarded);
    free(output);
    compiled->unguarded = result != COMPILER_SUCCEEDED ||
                          rename(assembly.text, compiler_file(&job->compiler, "unit.s").text) != 0;
    return result != COMPILER_DID_NOT_RUN;
}

static bool link_object(const struct compilation *job, struct compiled *compiled)
{
    const struct compiler_path assembly = compiler_file(&job->compiler, "unit.s");
    const struct compiler_path object = compiler_file(&job->compiler, "unit.so");
    size_t size = 0;
    compiled->assembly = file_read(assembly.text, OUTPUT_FILE_LIMIT, &size, job->error);
    if (!compiled->assembly)
        return false;
    if (compiled->cpp) {
        char *mangled = compiled->assembly;
        compiled->assembly = mangling_undo(mangled);
        free(mangled);
    }
    FILE *file = fopen(assembly.text, "we");
    if (file && compiled->rewritten)
        instrument(compiled, file);
    else if (file)
        fputs(compiled->assembly, file);
    /* In a file with its own main, the entry points may be static. */
    char kept[SHAPE_PARTS * SHAPE_TEXT_SIZE] = "-Wl";
    for (const char *const *root = job->roots; file && *root; root++) {
        fprintf(file, ".globl %s\n", *root);
        text_append(kept, sizeof kept, ",-u,%s", *root);
    }
    if (!close_written(file, job->error))
        return false;

    char *output = NULL;
    const char *const arguments[] = { "-o", object.text, assembly.text, kept, "-lgcc", NULL };
    const enum compiler_result result =
        compiler_run(&job->compiler, LINK_OPTIONS, arguments, &output, job->error);
    if (result == COMPILER_REJECTED) {
        keep_fewest_errors(job->diagnostics, output);
        return error_set(job->error, "does not link");
    }
    free(output);
    if (result == COMPILER_SUCCEEDED)
        compiled->object =
            file_read(object.text, OUTPUT_FILE_LIMIT, &compiled->object_size, job->error);
    return compiled->object != NULL;
}

static bool is_rewritten(enum solution_build build)
{
    return INSTRUMENT_AVAILABLE && build == SOLUTION_INSTRUMENTED;
}

/* Whether a struct may end in an array of 0 or 1 elements, which by an old idiom has any length. */
static bool has_open_array(const char *source)
{
    for (const char *at = source; (at = strchr(at, '[')); at++) {
        char tokens[sizeof "[1];}"] = "";
        const char *next = at;
        for (size_t i = 0; i + 1 < sizeof tokens && *next; i++) {
            tokens[i] = *next++;
            next += strspn(next, " \t\r\n");
        }
        /* A comment may stand before the brace. */
        if (tokens[4] && strchr("01", tokens[1]) && text_starts_with(tokens + 2, "];") &&
            strchr("}/", tokens[4]))
            return true;
    }
    return false;
}

static bool choose_options(struct compilation *job, enum solution_build build)
{
    char *version = NULL;
    const enum compiler_result result =
        compiler_run(&job->compiler, FILL_LOCALS " --version", (const char *const[]){ NULL },
                     &version, job->error);
    /* A compiler that lacks the option names it. */
    job->extra_option = is_rewritten(build) || strstr(version, FILL_LOCALS) ? NULL : FILL_LOCALS;
    const bool clang = strstr(version, "clang") != NULL;
    /* Unlike clang, gcc takes any array at the end of a struct to be open. */
    if (is_rewritten(build) && !clang && !job->compiler.cpp && !has_open_array(job->source))
        job->extra_option = "-fsanitize=bounds-strict";
    job->options = job->compiler.cpp ? cpp_options[clang][build != SOLUTION_PLAIN]
                                     : (clang ? clang_options : gcc_options)[build];
    free(version);
    return result != COMPILER_DID_NOT_RUN;
}

/* The path, made safe for a string literal in C and in assembly. */
static char *quotable(const char *path)
{
    char *name = memory_string(path);
    text_clean(name);
    for (char *at = name; (at = strpbrk(at, "\"\\\n"));)
        *at = '?';
    return name;
}

/* Absolute, since gcc gives a meaning to a leading "=" or "-". */
static char *folder_of(const char *path)
{
    char *copy = memory_string(path);
    char *folder = realpath(dirname(copy), NULL);
    free(copy);
    return folder ? folder : memory_string(".");
}

/* A C program in a .cpp file is compiled as C, since program/flow can then read it. Version 1 had
 * only C, under any name. */
static bool translate_either(struct compilation *job, const char *path, struct compiled *compiled)
{
    const bool cpp = cpp_is_named(path) && job->build != SOLUTION_VERSION_1;
    if ((!cpp || cpp_may_be_c(job->source)) && choose_options(job, job->build) && translate(job))
        return job->build == SOLUTION_VERSION_1 ||
               (preprocess(job, compiled) && guard_locals(job, compiled));
    if (!cpp)
        return false;
    free(*job->diagnostics);
    *job->diagnostics = NULL;
    compiled->cpp = job->compiler.cpp = true;
    return choose_options(job, job->build) && translate_cpp(job);
}

bool compile(const char *path, const char *source, const char *const *roots,
             enum solution_build build, struct compiled *compiled, char **diagnostics,
             struct error *error)
{
    compiled->name = quotable(path);
    compiled->rewritten = is_rewritten(build);
    compiled->unset_word = unset_word_for(source);
    struct compilation job = { .source = source,
                               .build = build,
                               .roots = roots,
                               .name = compiled->name,
                               .diagnostics = diagnostics,
                               .error = error };
    if (!compiler_open(&job.compiler, error))
        return false;
    job.folder = folder_of(path);
    const bool done = translate_either(&job, path, compiled) && link_object(&job, compiled);
    free(job.folder);
    compiler_close(&job.compiler);
    return done;
}

void compiled_free(const struct compiled *compiled)
{
    free(compiled->name);
    free(compiled->preprocessed);
    free(compiled->assembly);
    free(compiled->object);
}
