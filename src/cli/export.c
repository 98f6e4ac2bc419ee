/* h2oviz export [SCENARIO] -o FILE */
#include "ui/export/export.h"
#include "cli/playback.h"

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

static bool write_file(struct session *session, const void *options, struct error *error)
{
    const struct scenario *scenario = session_scenario(session);
    if (scenario_endless(scenario))
        return error_set(error,
                         "this run never ends; bound it with --limit N, a number of arrivals");
    return export_write(session, options, error);
}

enum status command_export(const struct arguments *arguments)
{
    struct export_options options;
    struct error error;
    return read_options(arguments, &options, &error) ? playback_run(arguments, write_file, &options)
                                                     : command_fail(&error);
}
