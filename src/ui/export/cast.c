/* An asciicast, version 2: a header, then a line for each change of the picture. */
#include <jansson.h>
#include <stdlib.h>

#include "base/memory.h"
#include "ui/export/offscreen.h"
#include "ui/tui/player.h"

enum { PAUSE = 2 * SECOND, MOST_MINUTES = 30 };

#define HIDE_CURSOR "\033[?25l"
#define PARK_CURSOR "\033[m\033[24;1H\033[?25h"

struct cast {
    const struct export_run *run;
    struct offscreen offscreen;
    FILE *out;          /* NULL only to find how long it is */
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
    if (!cast->out)
        return true;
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
    for (bool moving = cast->out != NULL; moving && when < cast->now; when = cast->next_frame) {
        if (!write_frame(cast, playback, when, error))
            return false;
        moving = picture_moving(&cast->offscreen.view.picture);
    }
    return true;
}

/* Stop for each page that this step gives a viewer to read. However fast the recording plays, each
 * has a frame. */
static bool hold_for_reading(struct cast *cast, struct error *error)
{
    const struct session *session = cast->run->session;
    const struct scene *scene = session_scene(session);
    struct view *view = &cast->offscreen.view;
    int64_t extra = scene_status(scene)->pause == PAUSE_NONE ? 0 : PAUSE;
    if (scene_status(scene)->step == 0) {
        offscreen_draw(&cast->offscreen, cast->run, PLAYBACK_PAUSED, cast->now); /* sizes a page */
        extra += SECOND + reading_time_of(session_scenario(session)->description);
    }
    do {
        const int64_t time = reading_time(&view->reading, scene);
        if (time && !write_frame(cast, PLAYBACK_PAUSED, cast->now, error))
            return false;
        if (!hold(cast, PLAYBACK_PAUSED, time + extra, error))
            return false;
        extra = 0;
    } while (view_turn_page(view, scene, true));
    return true;
}

static bool write_steps(struct cast *cast, const struct export_run *run, struct error *error)
{
    struct session *session = run->session;
    for (uint64_t step = 0; step <= run->last; step++) {
        session_seek(session, step);
        const int64_t gap =
            step < run->last ? session_due(session) - session_status(session).micros : PAUSE;
        if (!hold_for_reading(cast, error) ||
            !hold(cast, PLAYBACK_PLAYING, gap > 0 ? gap : 0, error))
            return false;
    }
    return true;
}

/* However fast it played, it ends with every atom in its place. */
static bool write_end(struct cast *cast, struct error *error)
{
    picture_hide(&cast->offscreen.view.picture);
    if (!write_frame(cast, PLAYBACK_PLAYING, cast->now, error))
        return false;
    write_output(cast, cast->now, PARK_CURSOR);
    return true;
}

/* Drawing takes nearly all the time, so a recording that is too long is refused before any. */
static bool fits(const struct export_run *run, struct error *error)
{
    struct cast cast = { .run = run };
    if (!offscreen_open(&cast.offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;
    const bool short_enough = write_steps(&cast, run, error);
    offscreen_close(&cast.offscreen);
    return short_enough;
}

bool cast_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct cast cast = { .run = run, .out = out };
    if (!fits(run, error) ||
        !offscreen_open(&cast.offscreen, OFFSCREEN_TERM, run->options->ascii, error))
        return false;
    write_line(out, json_pack("{si si si ss* s{ss}}", "version", 2, "width", OFFSCREEN_COLUMNS,
                              "height", OFFSCREEN_ROWS, "title",
                              session_scenario(run->session)->name, "env", "TERM", OFFSCREEN_TERM));
    write_output(&cast, 0, HIDE_CURSOR);
    const bool written = write_steps(&cast, run, error) && write_end(&cast, error);
    offscreen_close(&cast.offscreen);
    return written;
}
