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

struct camera {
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

static void write_output(const struct camera *camera, int64_t when, const char *bytes)
{
    const int64_t milliseconds = when / MILLISECOND;
    if (*bytes)
        write_line(camera->out, json_pack("[fss]", (double)milliseconds / 1000, "o", bytes));
}

static bool shoot(struct camera *camera, enum playback playback, int64_t when, struct error *error)
{
    offscreen_draw(&camera->offscreen, playback, when);
    char *bytes = offscreen_take(&camera->offscreen, error);
    if (!bytes)
        return false;
    write_output(camera, when, bytes);
    free(bytes);
    camera->next_frame = when + FRAME_TIME;
    return true;
}

/* Stay on this step for a time, filming for as long as atoms glide. */
static bool hold(struct camera *camera, enum playback playback, int64_t micros, struct error *error)
{
    const double length = (double)micros / camera->offscreen.reel->options->speed;
    if ((double)camera->now + length > MOST_MINUTES * 60.0 * SECOND)
        return error_limit(error,
                           "the limit of a .cast is %d minutes" EXPORT_SHORTEN ", or raise --speed",
                           MOST_MINUTES);
    int64_t when = camera->now > camera->next_frame ? camera->now : camera->next_frame;
    camera->now += (int64_t)length;
    for (bool moving = true; moving && when < camera->now; when = camera->next_frame) {
        if (!shoot(camera, playback, when, error))
            return false;
        moving = camera->offscreen.view.motion.moving;
    }
    return true;
}

static int64_t reading_time(const char *text)
{
    const int64_t time = text ? GLANCE + (int64_t)text_width(text) * PER_CHARACTER : 0;
    return time < LONGEST_READING ? time : LONGEST_READING;
}

/* How long to stop for what this step gives a viewer to read. */
static int64_t dwell(const struct session *session)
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

static bool film(struct camera *camera, const struct reel *reel, struct error *error)
{
    struct session *session = reel->session;
    for (uint64_t step = 0; step <= reel->last; step++) {
        session_seek(session, step);
        const int64_t gap =
            step < reel->last ? session_due(session) - session_status(session).micros : PAUSE;
        if (!hold(camera, PLAYBACK_PAUSED, dwell(session), error) ||
            !hold(camera, PLAYBACK_PLAYING, gap > 0 ? gap : 0, error))
            return false;
    }
    /* However fast it played, it ends with every atom in its place. */
    camera->offscreen.view.motion = (struct motion){ 0 };
    if (!shoot(camera, PLAYBACK_PLAYING, camera->now, error))
        return false;
    write_output(camera, camera->now, PARK_CURSOR);
    return true;
}

bool cast_write(FILE *out, const struct reel *reel, struct error *error)
{
    struct camera camera = { .out = out };
    if (!offscreen_open(&camera.offscreen, reel, error))
        return false;
    write_line(out,
               json_pack("{si si si ss* s{ss}}", "version", 2, "width", OFFSCREEN_COLUMNS, "height",
                         OFFSCREEN_ROWS, "title", session_scenario(reel->session)->name, "env",
                         "TERM", OFFSCREEN_TERM));
    write_output(&camera, 0, HIDE_CURSOR);
    const bool filmed = film(&camera, reel, error);
    offscreen_close(&camera.offscreen);
    return filmed;
}
