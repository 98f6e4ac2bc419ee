/* Finds a scenario's text and takes it through each stage: expand, load, read, override. */
#include "model/scenario/scenario.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/text.h"
#include "model/scenario/lessons.h"
#include "model/scenario/read.h"
#include "model/scenario/shorthand.h"

static bool read_text(struct document_reader reader, const char *text, size_t size)
{
    if (size > MAX_SCENARIO_SIZE)
        return error_set(reader.error, "1:1: larger than the limit of %d MiB", SCENARIO_MIB);
    char *longhand = shorthand_expand(text, &size, reader.error);
    if (!longhand)
        return false;
    struct document *document = document_load(longhand, size, reader.error);
    free(longhand);
    if (!document)
        return false;
    reader.document = document;
    const bool good = read_scenario(&reader);
    document_free(document);
    return good;
}

static bool fill(struct scenario *scenario, const char *text, size_t size,
                 const struct overrides *overrides, const char *const *strategies,
                 struct error *error)
{
    struct molecule molecule;
    if (overrides->molecule && !molecule_parse(&molecule, overrides->molecule, error))
        return error_prefix(error, "--molecule: ");
    const struct document_reader reader = {
        .strategies = strategies,
        .molecule = overrides->molecule ? &molecule : NULL,
        .arrivals_replaced = overrides->arrivals != NULL,
        .scenario = scenario,
        .error = error,
    };
    if (!read_text(reader, text, size))
        return error_prefix(error, "%s:", scenario->origin);
    return override_scenario(scenario, overrides, strategies, error);
}

struct scenario *scenario_parse(const char *origin, const char *text, size_t size,
                                const struct overrides *overrides, const char *const *strategies,
                                struct error *error)
{
    static const struct overrides none;
    struct scenario *scenario = scenario_new(origin);
    text_clean(scenario->origin);
    if (fill(scenario, text, size, overrides ? overrides : &none, strategies, error))
        return scenario;
    text_clean(error->text);
    scenario_free(scenario);
    return NULL;
}

struct scenario *scenario_of_lesson(const struct lesson *lesson, const struct overrides *overrides,
                                    const char *const *strategies, struct error *error)
{
    return scenario_parse(lesson->name, lesson->text, lesson->size, overrides, strategies, error);
}

/* A file wins over a lesson of the same name; a folder does not. */
static bool names_file(const char *source, bool *folder)
{
    struct stat status;
    const bool exists = stat(source, &status) == 0;
    *folder = exists && S_ISDIR(status.st_mode);
    return (exists && !*folder) || strchr(source, '/') || strcmp(source, "-") == 0;
}

struct scenario *scenario_load(const char *source, const struct overrides *overrides,
                               const char *const *strategies, struct error *error)
{
    static const char sandbox[] = "arrivals: []";
    if (!source)
        return scenario_parse("command line", sandbox, strlen(sandbox), overrides, strategies,
                              error);

    bool folder = false;
    if (!names_file(source, &folder)) {
        struct lesson lesson;
        if (lesson_find(source, &lesson, error))
            return scenario_of_lesson(&lesson, overrides, strategies, error);
        if (!folder)
            return NULL;
    }

    size_t size = 0;
    char *text = file_read(source, MAX_SCENARIO_SIZE, &size, error);
    if (!text)
        return NULL;
    const char *origin = strcmp(source, "-") == 0 ? "<stdin>" : source;
    struct scenario *scenario = scenario_parse(origin, text, size, overrides, strategies, error);
    free(text);
    return scenario;
}
