#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "base/duration.h"
#include "base/memory.h"
#include "base/text.h"
#include "ui/export/formats.h"
#include "ui/export/keyless.h"
#include "ui/scene/scene.h"

enum { MOST_STEPS = 20000 };

static const struct format {
    const char *extension;
    bool (*write)(FILE *out, const struct export_run *run, struct error *error);
} formats[EXPORT_FORMATS] = {
    [EXPORT_SVG] = { ".svg", svg_write },
    [EXPORT_CAST] = { ".cast", cast_write },
    [EXPORT_TEXT] = { ".txt", handout_write },
    [EXPORT_PAGE] = { ".html", page_write },
};

bool export_format_of(const char *path, enum export_format *format, struct error *error)
{
    const char *extension = strrchr(path, '.');
    for (*format = 0; extension && *format < EXPORT_FORMATS; ++*format)
        if (strcasecmp(extension, formats[*format].extension) == 0)
            return true;
    return error_set(error,
                     "\"%s\" must end in .svg (the timeline), .cast (a recording), .txt (frames) "
                     "or .html (a page to step through)",
                     path);
}

static bool is_still(const struct session *session)
{
    const struct scene_status *status = scene_status(session_scene(session));
    return status->ended || (status->at_rest && !status->closed);
}

static bool run_until_still(const struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    while (session_status(session).step <= MOST_STEPS) {
        run->options->report(run->options->context, session_status(session).step, 0);
        const enum step_result stepped = session_step(session, REQUEST_CLOCK, error);
        if (stepped == STEPPED)
            continue;
        if (stepped == STEPPED_FAILED || session_descriptor(session) < 0 || is_still(session))
            return stepped != STEPPED_FAILED;
        child_readable(session_descriptor(session), SECOND);
    }
    return error_limit(error, "the limit of an export is 20,000 steps" EXPORT_SHORTEN);
}

static rule_set broken_rules(const struct session *session)
{
    return verdict_broken(validator_verdict(scene_validator(session_scene(session))));
}

/* The picture ends at rest, with the leftovers in sight, unless shutdown changes the verdict or
 * has a note. */
static bool record(struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    if (!run_until_still(run, error))
        return false;
    run->last = session_status(session).step;
    const rule_set at_rest = broken_rules(session);
    if (!session_status(session).shut_down &&
        !(session_shut_down(session, error) && run_until_still(run, error)))
        return false;
    const struct scene_status *status = scene_status(session_scene(session));
    if (broken_rules(session) != at_rest || status->note_step > run->last)
        run->last = session_status(session).step;
    session_seek(session, run->last);
    return true;
}

static bool leave_out_keys(struct session *session, struct error *error)
{
    struct scenario *scenario = scenario_copy(session_scenario(session));
    if (keyless_rewrite(scenario))
        return session_replace(session, scenario, &(struct session_options){ 0 }, error);
    scenario_free(scenario);
    return true;
}

bool export_write(struct session *session, const struct export_options *options,
                  struct error *error)
{
    if (!setlocale(LC_CTYPE, "C.UTF-8"))
        return error_set(error, "export needs the C library's C.UTF-8 locale");
    struct export_run run = { .session = session, .options = options };
    if (!leave_out_keys(session, error) || !record(&run, error))
        return false;

    char *data = NULL;
    size_t size = 0;
    FILE *out = text_stream(&data, &size);
    bool done = formats[options->format].write(out, &run, error);
    fclose(out);
    done = done && file_write(options->path, data, size, FILE_REPLACE, error);
    free(data);
    return done;
}
