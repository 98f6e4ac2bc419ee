/* h2oviz [SCENARIO] */
#include "cli/playback.h"
#include "ui/tui/tui.h"

static bool show(struct session *session, const void *view, struct error *error)
{
    return tui_run(session, view, error);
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
    if (!playback_speed(arguments, &view.speed, &error))
        return command_fail(&error);
    return playback_run(arguments, show, &view);
}
