#include "program/loader/solution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/instrument.h"
#include "program/loader/locals.h"
#include "program/loader/solution_private.h"
#include "program/loader/source.h"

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
    if (!image_open(image, solution->compiled.object, solution->compiled.object_size, error))
        return false;
    if (!image_symbol(image, "hydrogen") && !image_symbol(image, "oxygen"))
        return error_set(error, "defines neither hydrogen() nor oxygen(); a solution has "
                                "h2oCreate(), hydrogen() and oxygen()");
    if (!debug_info_open(&solution->debug, image, error) ||
        !entries_find(&solution->entries, image, &solution->debug, error))
        return false;
    solution->lines = debug_info_lines(&solution->debug, image->code, solution->compiled.name);
    if (solution->compiled.rewritten) {
        solution->gaps = image_gaps(image, GLOBAL_GAP);
        solution->locals = locals_list(solution);
    }
    if (solution->compiled.hides_accesses ||
        (solution->compiled.rewritten && is_tuned(solution->text)))
        solution_doubt(solution, RULE_RACE, 0,
                       "some accesses cannot be seen: remove any optimize or target attribute");
    return true;
}

/* Takes the text. */
static struct solution *build_text(const char *path, char *text, enum solution_build build,
                                   char **diagnostics, struct error *error)
{
    struct solution *solution = memory_new(1, sizeof *solution);
    solution->path = memory_string(path);
    solution->text = text;
    solution->source = source_display(text);
    solution->build = build;
    solution->rebuilt = memory_new(SOLUTION_BUILDS, sizeof(struct solution *));
    const bool built = compile(path, text, build, &solution->compiled, diagnostics, error) &&
                       examine(solution, error);
    if (!built)
        error_prefix(error, "%s: ", path);
    else if (solution_audit(solution, error))
        return solution;
    solution_free(solution);
    return NULL;
}

struct solution *solution_compile(const char *path, enum solution_build build, char **diagnostics,
                                  struct error *error)
{
    *diagnostics = NULL;
    char *text = source_read(path, error);
    return text ? build_text(path, text, build, diagnostics, error) : NULL;
}

const struct solution *solution_rebuilt(const struct solution *solution, enum solution_build build,
                                        struct error *error)
{
    if (build == solution->build)
        return solution;
    char *diagnostics = NULL;
    if (!solution->rebuilt[build])
        solution->rebuilt[build] =
            build_text(solution->path, memory_string(solution->text), build, &diagnostics, error);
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

bool solution_has_atomics(const struct solution *solution)
{
    for (size_t i = 0; i < solution->image.relocation_count; i++) {
        const char *name = solution->image.relocations[i].import;
        if (name && text_starts_with(name, "__tsan_atomic"))
            return true;
    }
    return false;
}

void solution_free(struct solution *solution)
{
    if (!solution)
        return;
    for (int build = 0; build < SOLUTION_BUILDS; build++)
        solution_free(solution->rebuilt[build]);
    free(solution->rebuilt);
    free(solution->text);
    debug_info_close(&solution->debug);
    image_close(&solution->image);
    compiled_free(&solution->compiled);
    free(solution->lines);
    free(solution->gaps);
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
