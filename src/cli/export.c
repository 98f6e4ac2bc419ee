/* h2oviz export [SCENARIO] -o FILE */
#include <inttypes.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/duration.h"
#include "cli/playback.h"
#include "ui/export/export.h"

enum { PROGRESS_AFTER = SECOND / 2, PROGRESS_EVERY = SECOND / 10 };

/* On standard error, if that is a terminal. */
struct progress_line {
    bool wanted, shown;
    int64_t due;
};

static void show_progress(void *context, uint64_t step, uint64_t last)
{
    struct progress_line *line = context;
    if (!line->wanted || clock_now() < line->due)
        return;
    if (last)
        fprintf(stderr, "\r\033[Kdrawing step %" PRIu64 " of %" PRIu64 " (Ctrl-C stops)", step,
                last);
    else
        fprintf(stderr, "\r\033[Krunning step %" PRIu64 " (Ctrl-C stops)", step);
    line->shown = true;
    line->due = clock_now() + PROGRESS_EVERY;
}

static bool read_options(const struct arguments *arguments, struct export_options *options,
                         struct error *error)
{
    *options = (struct export_options){ .path = arguments->options[OPTION_OUTPUT],
                                        .ascii = arguments->options[OPTION_ASCII] != NULL };
    if (arguments->operand_count == 0 && !arguments->options[OPTION_ARRIVALS])
        return error_set(error, "h2oviz: export needs a scenario or --arrivals; `h2oviz list` "
                                "names the bundled ones");
    if (!options->path)
        return error_set(error,
                         "h2oviz: export needs -o FILE, ending in .svg, .cast, .txt or .html");
    return (export_format_of(options->path, &options->format, error) ||
            error_prefix(error, "-o: ")) &&
           playback_speed(arguments, &options->speed, error);
}

static bool write_file(struct session *session, const void *how, struct error *error)
{
    const struct scenario *scenario = session_scenario(session);
    if (scenario_endless(scenario))
        return error_set(error,
                         "this run never ends; bound it with --limit N, a number of arrivals");
    struct progress_line line = { .wanted = isatty(STDERR_FILENO),
                                  .due = clock_now() + PROGRESS_AFTER };
    struct export_options options = *(const struct export_options *)how;
    options.report = show_progress;
    options.context = &line;
    const bool written = export_write(session, &options, error);
    if (line.shown)
        fputs("\r\033[K", stderr);
    return written;
}

enum status command_export(const struct arguments *arguments)
{
    struct export_options options;
    struct error error;
    return read_options(arguments, &options, &error) ? playback_run(arguments, write_file, &options)
                                                     : command_fail(&error);
}
