/* An asciicast, version 2: a header, then a line for each change of the picture. */
#include <jansson.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ui/export/offscreen.h"
#include "ui/tui/player.h"

/* At normal speed. A reader takes in about twenty characters a second. */
enum {
    GLANCE = SECOND,
    PAUSE = 2 * SECOND,
    PER_CHARACTER = SECOND / 20,
    LONGEST_READING = 12 * SECOND,
};
enum { MOST_MINUTES = 30 };

#define HIDE_CURSOR "\033[?25l"
#define PARK_CURSOR "\033[m\033[24;1H\033[?25h"

struct cast {
    const struct export_run *run;
    struct offscreen offscreen;
    FILE *out;
    int64_t now;        /* on the recording's clock */
    int64_t next_frame; /* no picture is taken before this */
};

static void write_line(FILE *out, json_t *value)
{
    json_dumpf(memory_checked(value), out, JSON_REAL_PRECISION(7));
    fputc('\n', out);
    json_decref(value);
}

static void write_output(const struct cast *cast, int64_t when, const char *bytes)
{
    const int64_t milliseconds = when / MILLISECOND;
    if (*bytes)
        write_line(cast->out, json_pack("[fss]", (double)milliseconds / 1000, "o", bytes));
}

static bool write_frame(struct cast *cast, enum playback playback, int64_t when,
                        struct error *error)
{
    offscreen_draw(&cast->offscreen, cast->run, playback, when);
    char *bytes = offscreen_read_output(&cast->offscreen, error);
    if (!bytes)
        return false;
    write_output(cast, when, bytes);
    free(bytes);
    cast->next_frame = when + FRAME_TIME;
    return true;
}

/* Stay on this step for a time, writing frames for as long as atoms move. */
static bool hold(struct cast *cast, enum playback playback, int64_t micros, struct error *error)
{
    const double length = (double)micros / cast->run->options->speed;
    if ((double)cast->now + length > MOST_MINUTES * 60.0 * SECOND)
        return error_limit(error,
                           "the limit of a .cast is %d minutes" EXPORT_SHORTEN ", or raise --speed",
                           MOST_MINUTES);
    int64_t when = cast->now > cast->next_frame ? cast->now : cast->next_frame;
    cast->now += (int64_t)length;
    for (bool moving = true; moving && when < cast->now; when = cast->next_frame) {
        if (!write_frame(cast, playback, when, error))
            return false;
        moving = picture_moving(&cast->offscreen.view.picture);
    }
    return true;
}

static int64_t reading_time(const char *text)
{
    const int64_t time = text ? GLANCE + (int64_t)text_width(text) * PER_CHARACTER : 0;
    return time < LONGEST_READING ? time : LONGEST_READING;
}

/* How long to stop for what this step gives a viewer to read. */
static int64_t reading_pause(const struct session *session)
{
    const struct scene *scene = session_scene(session);
    const struct scene_status *status = scene_status(scene);
    int64_t time = status->pause == PAUSE_NONE ? 0 : PAUSE;
    if (status->step == 0)
        time += GLANCE + reading_time(session_scenario(session)->description);
    if (status->note_step == status->step)
        time += reading_time(status->note);
    if (status->broken != RULE_COUNT && status->broken_at == status->step)
        time += reading_time(scene_verdict(scene).findings[status->broken].cause);
    return time;
}

static bool write_steps(struct cast *cast, const struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    for (uint64_t step = 0; step <= run->last; step++) {
        session_seek(session, step);
        const int64_t gap =
            step < run->last ? session_due(session) - session_status(session).micros : PAUSE;
        if (!hold(cast, PLAYBACK_PAUSED, reading_pause(session), error) ||
            !hold(cast, PLAYBACK_PLAYING, gap > 0 ? gap : 0, error))
            return false;
    }
    /* However fast it played, it ends with every atom in its place. */
    picture_hide(&cast->offscreen.view.picture);
    if (!write_frame(cast, PLAYBACK_PLAYING, cast->now, error))
        return false;
    write_output(cast, cast->now, PARK_CURSOR);
    return true;
}

bool cast_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct cast cast = { .run = run, .out = out };
    if (!offscreen_open(&cast.offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;
    write_line(out, json_pack("{si si si ss* s{ss}}", "version", 2, "width", OFFSCREEN_COLUMNS,
                              "height", OFFSCREEN_ROWS, "title",
                              session_scenario(run->session)->name, "env", "TERM", OFFSCREEN_TERM));
    write_output(&cast, 0, HIDE_CURSOR);
    const bool written = write_steps(&cast, run, error);
    offscreen_close(&cast.offscreen);
    return written;
}
