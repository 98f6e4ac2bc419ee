#include "program/loader/solution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/bond_sites.h"
#include "program/loader/cpp_unit.h"
#include "program/loader/front_end.h"
#include "program/loader/instrument.h"
#include "program/loader/locals.h"
#include "program/loader/mangling.h"
#include "program/loader/not_checked.h"
#include "program/loader/solution_private.h"
#include "program/loader/source.h"
#include "program/loader/suggest.h"
#include "program/loader/whole_program.h"

/* Whether it gives gcc's `optimize` or `target` attribute. */
static bool is_tuned(const char *text)
{
    static const char *const words[] = { "((optimize", "((__optimize__", "((target",
                                         "((__target__" };
    for (const char *at = text; (at = strstr(at, "__attribute__"));) {
        at += strlen("__attribute__");
        for (size_t i = 0; i < ARRAY_LEN(words); i++)
            if (text_starts_with(at + strspn(at, " "), words[i]))
                return true;
    }
    return false;
}

static bool examine(struct solution *solution, struct error *error)
{
    struct image *image = &solution->image;
    const char *hydrogen = shape_function(&solution->shape, SHAPE_HYDROGEN);
    const char *oxygen = shape_function(&solution->shape, SHAPE_OXYGEN);
    const bool has_hydrogen = span_holds(image->code, image_symbol(image, hydrogen));
    const bool has_oxygen = span_holds(image->code, image_symbol(image, oxygen));
    if (!has_hydrogen && !has_oxygen)
        error_set(error, "defines neither %s() nor %s()", hydrogen, oxygen);
    else if (!has_hydrogen || !has_oxygen)
        error_set(error, "defines no function %s()", has_hydrogen ? oxygen : hydrogen);
    if (!has_hydrogen || !has_oxygen)
        return suggest_options(solution, error);
    if (strcmp(hydrogen, oxygen) == 0)
        return error_set(
            error,
            "needs a function for each kind of atom, but --hydrogen and --oxygen name the same. "
            "Write two that call it and have main() start those, or judge what it "
            "prints: " LOG_COMMAND);
    solution->entries.takes_number = solution->compiled.cpp && solution->runs_main;
    if (!debug_info_open(&solution->debug, image, error) ||
        !entries_find(&solution->entries, image, &solution->debug, &solution->shape,
                      solution->runs_main, error) ||
        !bond_sites_find(solution, error))
        return false;
    whole_program_find_assumptions(solution);
    solution->lines = debug_info_lines(&solution->debug, image->code, solution->compiled.name);
    if (solution->compiled.cpp)
        solution->library = image_functions(image, mangling_is_library);
    if (solution->compiled.rewritten) {
        solution->gaps = image_gaps(image);
        solution->locals = locals_list(solution);
    }
    if (solution->build == SOLUTION_INSTRUMENTED) {
        solution->open_array = debug_info_last_array(&solution->debug, 1);
        solution->has_empty_array = debug_info_last_array(&solution->debug, 0) != NULL;
    }
    const bool tuned = solution->compiled.rewritten && is_tuned(solution->text);
    if (tuned || image_imports(image, INSTRUMENT_HIDDEN))
        solution_doubt(solution, RULE_RACE, 0,
                       "some accesses cannot be seen: remove any optimize or target attribute");
    /* The shadows do not follow the instructions that such an attribute may bring. */
    if (tuned) {
        solution_doubt(solution, RULE_CRASH, 0,
                       "an optimize or target attribute may cause a false crash: remove it");
        solution->doubts[RULE_CRASH].excuses = true;
    }
    return true;
}

/* `model` gives the path, the text, the shape, the build and `runs_main`. */
static struct solution *solution_like(const struct solution *model)
{
    struct solution *solution = memory_new(1, sizeof *solution);
    solution->path = memory_string(model->path);
    solution->text = memory_string(model->text);
    solution->source = source_display(model->text);
    solution->shape = model->shape;
    solution->build = model->build;
    solution->runs_main = model->runs_main;
    solution->rebuilt = memory_new(SOLUTION_BUILDS, sizeof(struct solution *));
    return solution;
}

static struct solution *translate_text(const struct solution *model,
                                       const struct language *language, char **diagnostics,
                                       struct error *error)
{
    struct solution *solution = solution_like(model);
    solution->language = language;
    if (model->build == SOLUTION_PLAIN)
        error_set(error,
                  "%s: a %s file is interpreted a step at a time, and never runs on real threads, "
                  "so --free and bench cannot take it; use verify, or run it without --free",
                  model->path, language->name);
    else if (shape_is_given(&model->shape))
        error_set(error, "%s: the options that name a program's parts are for C and C++ files",
                  model->path);
    else
        solution->form = front_end_run(language, model->path, model->text, diagnostics, error);
    if (!solution->form) {
        solution_free(solution);
        return NULL;
    }
    const struct form *form = solution->form;
    for (size_t i = 0; i < form->globals.count; i++)
        if (strcmp(form->texts.items[form->globals.items[i].name], "$fair") == 0)
            snprintf(solution->doubts[RULE_ORDER].reason, sizeof solution->doubts->reason,
                     "queues are fair, but a search does not keep the order in which threads ask");
    if (language->defines_races)
        snprintf(solution->doubts[RULE_RACE].reason, sizeof solution->doubts->reason,
                 "races are allowed, since %s defines them", language->name);
    return solution;
}

static struct solution *link_text(const struct solution *model, char **diagnostics,
                                  struct error *error)
{
    struct solution *solution = solution_like(model);
    const char *const roots[] = {
        shape_function(&model->shape, SHAPE_HYDROGEN), shape_function(&model->shape, SHAPE_OXYGEN),
        model->runs_main ? "main" : shape_function(&model->shape, SHAPE_SETUP), NULL
    };
    struct compiled *compiled = &solution->compiled;
    if (compile(model->path, model->text, roots, model->build, compiled, diagnostics, error) &&
        image_open(&solution->image, compiled->object, compiled->object_size, error))
        return solution;
    error_prefix(error, "%s: ", model->path);
    solution_free(solution);
    return NULL;
}

/* Frees it and returns NULL if it is refused. */
static struct solution *admit(struct solution *solution, struct error *error)
{
    if (solution && !examine(solution, error)) {
        error_prefix(error, "%s: ", solution->path);
    } else if (solution && solution_audit(solution, error)) {
        not_checked_list(solution);
        return solution;
    }
    solution_free(solution);
    return NULL;
}

/* main() is left out unless the atoms depend on it, since it may call anything. */
static struct solution *build_text(struct solution *model, char **diagnostics, struct error *error)
{
    const struct language *language = language_of(model->path);
    if (language)
        return translate_text(model, language, diagnostics, error);
    struct solution *alone = link_text(model, diagnostics, error);
    const enum main_use use =
        alone && model->build != SOLUTION_VERSION_1 ? whole_program_main(alone) : MAIN_UNUSED;
    if (use == MAIN_UNUSED)
        return admit(alone, error);
    model->runs_main = true;
    struct solution *whole = admit(link_text(model, diagnostics, error), error);
    if (!whole && use == MAIN_PASSES_ARGUMENTS && !shape_is_given(&model->shape))
        return admit(alone, error);
    solution_free(alone);
    return whole;
}

bool solution_is_compiled(const char *path)
{
    const char *extension = strrchr(path, '.');
    return (extension && strcmp(extension, ".c") == 0) || cpp_is_named(path);
}

bool solution_is_file(const char *path)
{
    return solution_is_compiled(path) || language_of(path);
}

static struct solution *compile_file(const char *path, const struct shape *shape,
                                     enum solution_build build, char **diagnostics,
                                     struct error *error)
{
    *diagnostics = NULL;
    struct solution model = { .path = memory_string(path),
                              .text = source_read(path, error),
                              .shape = *shape,
                              .build = build };
    struct solution *solution = model.text ? build_text(&model, diagnostics, error) : NULL;
    if (!solution && model.text)
        suggest_log(path, model.text, error);
    free(model.text);
    free(model.path);
    return solution;
}

struct solution *solution_prepare(const char *path, const struct shape *shape,
                                  enum solution_build build, char **diagnostics,
                                  struct error *error)
{
    struct solution *solution = compile_file(path, shape, build, diagnostics, error);
    if (!solution || bond_sites_check_releases(solution, error))
        return solution;
    solution_free(solution);
    return NULL;
}

struct solution *solution_compile(const char *path, enum solution_build build, char **diagnostics,
                                  struct error *error)
{
    return compile_file(path, &(struct shape){ 0 }, build, diagnostics, error);
}

struct solution *solution_compile_bundled(const struct embedded *file, enum solution_build build,
                                          struct error *error)
{
    char *diagnostics = NULL;
    struct solution model = { .path = (char *)file->name,
                              .text = (char *)file->text,
                              .build = build };
    struct solution *solution = build_text(&model, &diagnostics, error);
    free(diagnostics);
    return solution;
}

const struct solution *solution_rebuilt(const struct solution *solution, enum solution_build build,
                                        struct error *error)
{
    if (build == solution->build)
        return solution;
    char *diagnostics = NULL;
    struct solution model = {
        .path = solution->path, .text = solution->text, .shape = solution->shape, .build = build
    };
    if (!solution->rebuilt[build])
        solution->rebuilt[build] = build_text(&model, &diagnostics, error);
    free(diagnostics);
    return solution->rebuilt[build];
}

void solution_doubt(struct solution *solution, enum rule rule, int line, const char *reason)
{
    struct doubt *doubt = &solution->doubts[rule];
    if (*doubt->reason)
        return;
    doubt->line = line;
    snprintf(doubt->reason, sizeof doubt->reason, "%s", reason);
}

const struct doubt *solution_doubts(const struct solution *solution)
{
    return solution->doubts;
}

bool solution_is_partly_watched(const struct solution *solution)
{
    return solution->build == SOLUTION_INSTRUMENTED && solution->compiled.assembly &&
           !solution->compiled.rewritten;
}

const char *solution_not_checked(const struct solution *solution)
{
    return *solution->not_checked ? solution->not_checked : NULL;
}

bool solution_has_atomics(const struct solution *solution)
{
    for (size_t i = 0; i < solution->image.relocation_count; i++) {
        const char *name = solution->image.relocations[i].import;
        if (name && text_starts_with(name, "__tsan_atomic"))
            return true;
    }
    return false;
}

bool solution_defines_races(const struct solution *solution)
{
    return solution->language && solution->language->defines_races;
}

void solution_free(struct solution *solution)
{
    if (!solution)
        return;
    for (int build = 0; build < SOLUTION_BUILDS; build++)
        solution_free(solution->rebuilt[build]);
    free(solution->rebuilt);
    free(solution->text);
    form_free(solution->form);
    debug_info_close(&solution->debug);
    image_close(&solution->image);
    compiled_free(&solution->compiled);
    free(solution->lines);
    free(solution->gaps);
    free(solution->library);
    free(solution->locals);
    free(solution->source);
    free(solution->path);
    free(solution);
}

const char *solution_path(const struct solution *solution)
{
    return solution->path;
}

const char *solution_source(const struct solution *solution)
{
    return solution->source;
}

bool solution_accepts(const struct problem *problem, struct error *error)
{
    const struct molecule *molecule = &problem->molecule;
    const int h = molecule_element(molecule, "H"), o = molecule_element(molecule, "O");
    if (molecule->elements != 2 || molecule->compositions != 1 || h < 0 || o < 0 ||
        molecule->need[0][h] != 2 || molecule->need[0][o] != 1)
        return error_set(error,
                         "a solution file has hydrogen() and oxygen(), so it builds only H2O");
    return !problem->has_leader || error_set(error, "a solution file has no way to name a leader");
}

bool solution_skips_free(const struct solution *solution)
{
    return assembly_defines(&solution->compiled, "h2oFree") && !solution_links(solution, "h2oFree");
}
