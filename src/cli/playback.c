#include "cli/playback.h"

#include <stdlib.h>
#include <string.h>

#include "engine/run/run.h"

bool playback_speed(const struct arguments *arguments, double *speed, struct error *error)
{
    const char *text = arguments->options[OPTION_SPEED];
    char *rest = NULL;
    *speed = text ? strtod(text, &rest) : 1;
    if (text && (!(*speed >= 0.01 && *speed <= 1000) || (*rest && strcmp(rest, "x") != 0)))
        return error_set(error, "--speed: expected a number from 0.01 to 1000, not \"%s\"", text);
    return true;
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
        path ? command_compile(path, run_build(scenario, free), &error) : NULL;
    if (path && !solution) {
        scenario_free(scenario);
        return command_fail(&error);
    }
    const struct session_options options = { .solution = solution, .free = free };
    struct session *session = session_open(scenario, &options, &error);
    const bool shown = session && show(session, how, &error);
    if (session)
        session_close(session);
    solution_free(solution);
    return shown ? STATUS_PASS : command_fail(&error);
}
