#include "program/loader/compile.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "program/flow/extremes.h"
#include "program/flow/guards.h"
#include "program/loader/compile_options.h"
#include "program/loader/compiler.h"
#include "program/loader/cpp_unit.h"
#include "program/loader/instrument.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"
#include "program/loader/unit.h"

enum { OUTPUT_FILE_LIMIT = 64 << 20 };

/* What the entry points cannot reach is dropped. Its debug information is left at address 0, so
 * the rest is put well clear of that. */
#define LINK_OPTIONS                                                                               \
    "-shared -nostdlib -Wl,--gc-sections,-Bsymbolic,-z,relro,-z,now,-Ttext-segment=0x10000000"

struct compilation {
    struct compiler compiler;
    const char *source, *name;
    enum solution_build build;
    struct compile_options options;
    const char *const *roots;
    char *folder; /* where its local headers are */
    char **diagnostics;
    struct error *error;
};

/* Takes the text. */
static bool write_owned(const struct compilation *job, const char *name, char *text)
{
    const bool written = compiler_write(&job->compiler, name, text, job->error);
    free(text);
    return written;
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
    if (macro && strstr(*job->diagnostics, UNIT_MACRO_ERROR)) {
        free(*job->diagnostics);
        *job->diagnostics = NULL;
        return error_set(job->error,
                         "line %d: " UNIT_MACRO_ERROR ". Delete that #define: h2oviz supplies both",
                         macro);
    }
    if (fence)
        return error_set(
            job->error,
            "does not compile: line %d is a Markdown fence; keep only the code between the fences",
            fence);
    if (job->compiler.cpp && cpp_explain_entries(*job->diagnostics, job->error)) {
        free(*job->diagnostics);
        *job->diagnostics = NULL;
        return false;
    }
    if (job->compiler.cpp)
        return error_set(job->error, "does not compile, or uses a part of the C++ library that is "
                                     "not modelled");
    const char *language = source_other_language(job->source);
    return language ? error_set(job->error, "does not compile: it looks like %s", language)
                    : error_set(job->error, "does not compile");
}

/* Takes the unit. */
static enum compiler_result attempt_unit(const struct compilation *job, char *unit,
                                         const char *const *arguments)
{
    if (!write_owned(job, "unit.c", unit))
        return COMPILER_DID_NOT_RUN;
    char *output = NULL;
    const enum compiler_result result =
        compiler_run(&job->compiler, job->options.line, arguments, &output, job->error);
    keep_fewest_errors(job->diagnostics, output);
    if (result != COMPILER_REJECTED) {
        free(*job->diagnostics);
        *job->diagnostics = NULL;
    }
    return result;
}

static bool translate_cpp(const struct compilation *job)
{
    if (!cpp_write_headers(&job->compiler, job->error))
        return false;
    const struct cpp_unit unit = cpp_unit_of(job->source, job->roots, job->error);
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
                                      NULL };
    enum compiler_result result = unit.is_refused ? COMPILER_DID_NOT_RUN : COMPILER_REJECTED;
    for (enum cpp_attempt i = 0; i < CPP_ATTEMPTS && result == COMPILER_REJECTED; i++)
        result = attempt_unit(job, unit_for_cpp(&unit, job->name, i), arguments);
    cpp_unit_free(&unit);
    return result == COMPILER_REJECTED ? explain_rejection(job) : result == COMPILER_SUCCEEDED;
}

static bool translate(const struct compilation *job)
{
    const struct compiler_path unit = compiler_file(&job->compiler, "unit.c");
    const struct compiler_path assembly = compiler_file(&job->compiler, "unit.s");
    const char *const arguments[] = {
        "-iquote", job->folder, "-o", assembly.text, unit.text, NULL
    };
    for (size_t i = 0; i < UNIT_C_ATTEMPTS; i++) {
        const enum compiler_result result =
            attempt_unit(job, unit_for_c(job->source, job->name, job->build, i), arguments);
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
    if (compiler_run(&job->compiler, job->options.line, arguments, &output, job->error) !=
        COMPILER_DID_NOT_RUN)
        compiled->preprocessed = file_read(text.text, OUTPUT_FILE_LIMIT, &size, job->error);
    free(output);
    return compiled->preprocessed != NULL;
}

/* Compiles the file again, if flow/extremes.h or flow/guards.h changes it. gcc keeps locals in the
 * order of their declarations only if they are too small to share a place. */
static bool rewrite_source(const struct compilation *job, struct compiled *compiled)
{
    if (!compiled->rewritten)
        return true;
    bool runs_main = false;
    for (const char *const *root = job->roots; *root; root++)
        runs_main |= strcmp(*root, "main") == 0;
    char *guarded = NULL, *output = NULL;
    char *with_extremes = extremes_rewrite(compiled->preprocessed, job->name);
    compiled->unguarded = !guards_add(with_extremes ? with_extremes : compiled->preprocessed,
                                      job->name, runs_main, &guarded);
    if (!guarded && !with_extremes)
        return true;
    const struct compiler_path text = compiler_file(&job->compiler, "guarded.i");
    const struct compiler_path assembly = compiler_file(&job->compiler, "guarded.s");
    const char *const arguments[] = { "--param=min-size-for-stack-sharing=2000000000", "-o",
                                      assembly.text, text.text, NULL };
    const enum compiler_result result =
        write_owned(job, "guarded.i", guarded ? guarded : memory_string(with_extremes))
            ? compiler_run(&job->compiler, job->options.line, arguments, &output, job->error)
            : COMPILER_DID_NOT_RUN;
    free(output);
    compiled->unguarded |= result != COMPILER_SUCCEEDED ||
                           rename(assembly.text, compiler_file(&job->compiler, "unit.s").text) != 0;
    /* The flow analysis must see the text that runs. */
    if (with_extremes && !compiled->unguarded) {
        free(compiled->preprocessed);
        compiled->preprocessed = with_extremes;
    } else {
        free(with_extremes);
    }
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
    char *text;
    FILE *file = text_stream(&text, &size);
    if (compiled->rewritten)
        instrument(compiled, file);
    else
        fputs(compiled->assembly, file);
    /* In a file with its own main, the entry points may be static. */
    char kept[SHAPE_PARTS * SHAPE_TEXT_SIZE] = "-Wl";
    for (const char *const *root = job->roots; *root; root++) {
        fprintf(file, ".globl %s\n", *root);
        text_append(kept, sizeof kept, ",-u,%s", *root);
    }
    fclose(file);
    if (!write_owned(job, "unit.s", text))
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

static bool choose_options(struct compilation *job)
{
    return compile_options_choose(&job->options, &job->compiler, job->build, job->error);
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
    if ((!cpp || cpp_may_be_c(job->source)) && choose_options(job) && translate(job))
        return job->build == SOLUTION_VERSION_1 ||
               (preprocess(job, compiled) && rewrite_source(job, compiled));
    if (!cpp)
        return false;
    free(*job->diagnostics);
    *job->diagnostics = NULL;
    compiled->cpp = job->compiler.cpp = true;
    return choose_options(job) && translate_cpp(job);
}

bool compile(const char *path, const char *source, const char *const *roots,
             enum solution_build build, struct compiled *compiled, char **diagnostics,
             struct error *error)
{
    compiled->name = quotable(path);
    compiled->rewritten = compile_options_rewrite(build);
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
    free(compiled->transfers);
    free(compiled->object);
}
