#include "cli/playback.h"

#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "engine/run/run.h"
#include "strategies/catalog.h"

bool playback_speed(const struct arguments *arguments, double *speed, struct error *error)
{
    const char *text = arguments->options[OPTION_SPEED];
    char *rest = NULL;
    *speed = text ? strtod(text, &rest) : 1;
    if (text && (!(*speed >= 0.01 && *speed <= 1000) || (*rest && strcmp(rest, "x") != 0)))
        return error_set(error, "--speed: expected a number from 0.01 to 1000, not \"%s\"", text);
    return true;
}

/* Puts --compare NAME in the scenario, or compiles --compare FILE. */
static bool read_compare(const char *name, struct scenario *scenario, bool free,
                         struct solution **file, struct error *error)
{
    if (free)
        return error_set(error, "--compare: the kernel cannot step two runs together; leave out "
                                "--free");
    if (strpbrk(name, "./")) {
        scenario_set_compare(scenario, NULL);
        *file = command_compile(name, &scenario->shape, run_build(scenario, false), error);
        return *file;
    }
    const struct strategy_names known = catalog_names();
    const int index = names_find(known.names, name, "strategy", error);
    if (index < 0)
        return error_prefix(error, "--compare: ");
    scenario_set_compare(scenario, known.names[index]);
    return scenario->compare ||
           error_set(error, "--compare needs a second strategy; %s is the first",
                     scenario->strategy);
}

enum status playback_run(const struct arguments *arguments,
                         bool (*show)(struct session *session, const void *how,
                                      struct error *error),
                         const void *how)
{
    struct error error;
    struct scenario *scenario = command_scenario(arguments, &error);
    if (!scenario)
        return command_fail(&error);
    const bool free = arguments->options[OPTION_FREE] != NULL;
    const char *path = command_solution_path(arguments);
    struct solution *solution =
        path ? command_compile(path, &scenario->shape, run_build(scenario, free), &error) : NULL;
    const char *compare = arguments->options[OPTION_COMPARE];
    struct solution *compared = NULL;
    if ((path && !solution) ||
        (compare && !read_compare(compare, scenario, free, &compared, &error))) {
        solution_free(solution);
        scenario_free(scenario);
        return command_fail(&error);
    }
    const struct session_options options = { .solution = solution,
                                             .compared = compared,
                                             .free = free };
    struct session *session = session_open(scenario, &options, &error);
    const bool shown = session && show(session, how, &error);
    if (session)
        session_close(session);
    solution_free(solution);
    solution_free(compared);
    return shown ? STATUS_PASS : command_fail(&error);
}
