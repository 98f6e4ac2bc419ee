/* h2oviz [SCENARIO|FOLDER|FILE.c] */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    for (int option = OPTION_ARRIVALS; option <= OPTION_GOAL; option++)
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

/* Bad usage is refused here. Whatever is wrong within the file is shown on the screen. */
static bool suits_the_workbench(const struct arguments *arguments, struct error *error)
{
    const char *path = arguments->operands[0];
    const char *const *options = arguments->options;
    if (options[OPTION_STRATEGY] || options[OPTION_COMPARE] || options[OPTION_FREE])
        return error_set(error,
                         "%s is verified and stepped alone; for --compare or --free, name "
                         "it with --strategy instead, and give only one",
                         path);
    if (access(path, R_OK) != 0)
        return error_set(error, "cannot read %s: %s", path, strerror(errno));
    if (!file_is_regular(path))
        return error_set(error, "%s is not a file that can be edited", path);
    struct arguments setting = *arguments;
    setting.operand_count = 0;
    setting.options[OPTION_STRATEGY] = path;
    struct scenario *scenario = command_scenario(&setting, error);
    if (!scenario)
        return false;
    const struct problem problem = run_problem(scenario);
    scenario_free(scenario);
    return solution_accepts(&problem, error);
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
        .pick = !first_run.operand_count && !options[OPTION_ARRIVALS] && !options[OPTION_COMPARE] &&
                !options[OPTION_GOAL],
        .workbench = { .overrides = command_overrides(arguments),
                       .keeps_compare = options[OPTION_COMPARE] != NULL },
    };
    struct error error;
    const bool file = first_run.operand_count && solution_is_file(arguments->operands[0]);
    if (options[OPTION_GOAL] && (options[OPTION_FREE] || options[OPTION_COMPARE])) {
        error_set(&error, "--goal makes you the scheduler of one strategy; leave out --%s",
                  options[OPTION_FREE] ? "free" : "compare");
        return command_fail(&error);
    }
    if (file && options[OPTION_GOAL] && !options[OPTION_STRATEGY]) {
        first_run.options[OPTION_STRATEGY] = arguments->operands[0];
        first_run.operand_count = 0;
    } else if (file) {
        if (!suits_the_workbench(arguments, &error))
            return command_fail(&error);
        view.workbench.path = arguments->operands[0];
        first_run = (struct arguments){ .operand_count = 0 }; /* until the file has compiled */
    }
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
