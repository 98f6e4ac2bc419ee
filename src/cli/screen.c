/* h2oviz [SCENARIO|FOLDER] */
#include <stdlib.h>

#include "cli/playback.h"
#include "ui/tui/tui.h"

static bool show(struct session *session, const void *how, struct error *error)
{
    struct tui_options view = *(const struct tui_options *)how;
    char *folder = progress_usual_folder();
    view.progress = progress_open(folder);
    free(folder);
    const bool shown = tui_run(session, &view, error);
    progress_close(view.progress);
    return shown;
}

/* Each lesson of a course is loaded as it is written, so these options would be lost. */
static bool suits_a_folder(const struct arguments *arguments)
{
    for (int option = OPTION_ARRIVALS; option <= OPTION_REQUIRE; option++)
        if (arguments->options[option] &&
            !(option == OPTION_STRATEGY && command_solution_path(arguments)))
            return false;
    return true;
}

static struct course *open_folder(const struct arguments *arguments, struct error *error)
{
    if (suits_a_folder(arguments))
        return course_of_folder(arguments->operands[0], error);
    error_set(error, "%s is a folder, and options that change a scenario need one file",
              arguments->operands[0]);
    return NULL;
}

enum status command_screen(const struct arguments *arguments)
{
    const char *const *options = arguments->options;
    const bool folder = arguments->operand_count && course_names_folder(arguments->operands[0]);
    struct arguments first_run = *arguments;
    first_run.operand_count -= folder;
    struct tui_options view = {
        .paused = options[OPTION_PAUSED] != NULL,
        .ascii = options[OPTION_ASCII] != NULL,
        .pick = !first_run.operand_count && !options[OPTION_ARRIVALS] && !options[OPTION_COMPARE],
    };
    struct error error;
    if (!playback_speed(arguments, &view.speed, &error))
        return command_fail(&error);
    struct course *course = folder ? open_folder(arguments, &error) : course_bundled();
    if (!course)
        return command_fail(&error);
    view.course = course;
    const enum status status = playback_run(&first_run, show, &view);
    course_free(course);
    return status;
}
