/* h2oviz [SCENARIO] */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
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
    const struct session_options how = { .free = options[OPTION_FREE] != NULL };
    struct session *session = scenario ? session_open(scenario, &how, &error) : NULL;
    if (!session)
        return command_fail(&error);
    const bool shown = tui_run(session, &view, &error);
    session_close(session);
    return shown ? STATUS_PASS : command_fail(&error);
}
