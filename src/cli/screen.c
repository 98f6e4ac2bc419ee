/* h2oviz [SCENARIO] */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "run/run.h"
#include "tui/tui.h"

static bool parse_speed(const char *text, double *speed, struct error *error)
{
    char *rest = NULL;
    *speed = text ? strtod(text, &rest) : 1;
    if (text && (!(*speed >= 0.01 && *speed <= 1000) || (*rest && strcmp(rest, "x") != 0)))
        return error_set(error, "--speed: expected a number from 0.01 to 1000, not \"%s\"", text);
    return true;
}

enum status command_screen(const struct arguments *arguments)
{
    const char *const *options = arguments->options;
    struct tui_options view = {
        .paused = options[OPTION_PAUSED] != NULL,
        .ascii = options[OPTION_ASCII] != NULL,
        .pick = arguments->operand_count == 0 && !options[OPTION_ARRIVALS],
    };
    struct error error;
    if (!parse_speed(options[OPTION_SPEED], &view.speed, &error))
        return command_fail(&error);
    struct scenario *scenario = command_scenario(arguments, &error);
    if (!scenario)
        return command_fail(&error);
    const bool free = options[OPTION_FREE] != NULL;
    const char *path = command_solution_path(arguments);
    struct solution *solution = path ? command_compile(path, run_build(free), &error) : NULL;
    if (path && !solution) {
        scenario_free(scenario);
        return command_fail(&error);
    }
    const struct session_options how = { .solution = solution, .free = free };
    struct session *session = session_open(scenario, &how, &error);
    const bool shown = session && tui_run(session, &view, &error);
    if (session)
        session_close(session);
    if (solution)
        solution_free(solution);
    return shown ? STATUS_PASS : command_fail(&error);
}
