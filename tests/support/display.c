#include "support/display.h"

#include <stdlib.h>
#include <string.h>

#include "base/child.h"
#include "engine/verify/verification.h"
#include "support/cells.h"
#include "support/scratch.h"
#include "support/test.h"
#include "ui/export/offscreen.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

enum { MOST_STEPS = 5000, LONGER_THAN_ANY_ANIMATION = 10 * SECOND };

/* A search's count of states depends on the compiler, so a frame shows this in its place. */
enum { STAND_IN_STATES = 12345 };

struct display {
    struct app app;
    struct canvas canvas;
    int64_t now;
};

static int64_t stopped_clock(void)
{
    return 0;
}

static void draw(struct display *display)
{
    display->now += LONGER_THAN_ANY_ANIMATION;
    app_draw(&display->app, &display->canvas, display->now);
}

static bool step(struct session *session)
{
    struct error error;
    const enum step_result stepped = session_step(session, REQUEST_CLOCK, &error);
    if (stepped == STEPPED_FAILED)
        test_fail("%s", error.text);
    return stepped == STEPPED;
}

/* Runs ahead to find it, then restarts the run. */
static uint64_t telling_step(struct session *session)
{
    uint64_t notes[MOST_STEPS], steps = 0;
    size_t note_count = 0;
    bool broken = false;
    while (!broken && steps < MOST_STEPS && step(session)) {
        const struct scene_status *status = scene_status(session_scene(session));
        steps++;
        broken = status->broken != RULE_COUNT;
        if (status->note && status->note_step == status->step)
            notes[note_count++] = steps;
    }
    struct error error;
    if (!session_restart(session, &error))
        test_fail("%s", error.text);
    if (broken)
        return steps;
    return note_count ? notes[note_count / 2] : steps / 2;
}

/* Every step is drawn, because where the source is scrolled to depends on the steps before. */
static void go_to(struct display *display, enum frame_moment moment,
                  const struct offscreen *offscreen, FILE *out)
{
    struct session *session = display->app.session;
    uint64_t steps = moment == AT_START ? 0 : MOST_STEPS;
    if (moment == AT_TELLING_STEP)
        steps = telling_step(session);
    do {
        draw(display);
        if (moment == AT_EVERY_STEP)
            cells_print(out, offscreen->picture);
    } while (steps-- > 0 && step(session));
    player_reset(&display->app.player, false);
}

static void finish_search(struct app *app)
{
    while (challenge_update(app) && challenge_descriptor(app) >= 0)
        child_readable(challenge_descriptor(app), SECOND);
    for (int news; app->panel.kind && (news = app->panel.kind->update(app)) >= 0;)
        child_readable(news, SECOND);
    if (app->panel.verification)
        ((struct proof *)verification_proof(app->panel.verification))->states = STAND_IN_STATES;
}

static void finish_workbench(struct display *display)
{
    const struct workbench *bench = display->app.repair.bench;
    while (bench && (workbench_delay(bench, 0) != NEVER || bench->compilation ||
                     bench->state == WORKBENCH_SEARCHING)) {
        int descriptors[2];
        workbench_descriptors(bench, descriptors);
        if (descriptors[1] >= 0)
            child_readable(descriptors[1], SECOND);
        repair_update(&display->app, display->now += SECOND);
    }
}

/* Only the watch tells the workbench of the save. Returns the keys that follow. */
static const char *edit(struct display *display, const char *keys)
{
    struct repair *repair = &display->app.repair;
    const char *to = strstr(keys, "<To>"), *save = strstr(keys, "<Save>");
    REQUIRE(repair->command && to && save);
    const char *path = workbench_path(repair->bench), *new = to + strlen("<To>");
    char *text = scratch_read(".", path);
    const char *old = memmem(text, strlen(text), keys, (size_t)(to - keys));
    REQUIRE(old);
    char *edited = test_format("%.*s%.*s%s", (int)(old - text), text, (int)(save - new), new,
                               old + (to - keys));
    scratch_write(".", path, edited);
    free(edited);
    free(text);
    free(repair->command);
    repair->command = NULL;
    repair_update(&display->app, display->now);
    return save + strlen("<Save>");
}

static bool take(const char **keys, const char *name)
{
    const bool found = strncmp(*keys, name, strlen(name)) == 0;
    if (found)
        *keys += strlen(name);
    return found;
}

static int take_key(const char **keys)
{
    static const struct {
        const char *name;
        int key;
    } named[] = {
        { "<Enter>", '\n' },
        { "<Esc>", KEY_ESCAPE },
        { "<Tab>", '\t' },
        { "<Up>", SPECIAL(KEY_UP) },
        { "<Down>", SPECIAL(KEY_DOWN) },
        { "<Left>", SPECIAL(KEY_LEFT) },
        { "<Right>", SPECIAL(KEY_RIGHT) },
        { "<PgUp>", SPECIAL(KEY_PPAGE) },
        { "<PgDn>", SPECIAL(KEY_NPAGE) },
        { "<Home>", SPECIAL(KEY_HOME) },
        { "<End>", SPECIAL(KEY_END) },
    };
    for (size_t i = 0; i < ARRAY_LEN(named); i++)
        if (take(keys, named[i].name))
            return named[i].key;
    if (**keys == '<')
        test_fail("no such key: %s", *keys);
    return (unsigned char)*(*keys)++;
}

static void press(struct display *display, const char *keys, FILE *out)
{
    struct app *app = &display->app;
    while (keys && *keys) {
        if (take(&keys, "<Wait>")) {
            finish_search(app);
        } else if (take(&keys, "<Frame>")) {
            cells_print(out, display->canvas.window);
            fputc('\f', out);
        } else if (take(&keys, "<Edit>")) {
            keys = edit(display, keys);
        } else {
            app_key(app, take_key(&keys));
        }
        finish_workbench(display);
        struct error error;
        if (!player_advance(&app->player, &error) || !player_finish(&app->player, &error))
            test_fail("%s", error.text);
        draw(display);
    }
}

bool display_show(struct session *session, const void *how, struct error *error)
{
    const struct display_request *request = how;
    const struct frame_case *wanted = request->wanted;
    const char *terminal = wanted->terminal ? wanted->terminal : OFFSCREEN_TERM;
    struct offscreen offscreen;
    if (!offscreen_open(&offscreen, terminal, request->ascii, error))
        return false;
    REQUIRE(wresize(offscreen.picture, wanted->rows, wanted->columns) == OK);
    struct course *course = course_bundled();
    struct progress *progress = progress_open(NULL);
    struct display display = {
        .app = { .session = session,
                 .player = { .session = session, .clock = stopped_clock, .speed = request->speed },
                 .course = course,
                 .progress = progress,
                 .start_paused = true },
        .canvas = canvas_of(offscreen.picture, &offscreen.theme),
    };
    app_begin_run(&display.app, false);
    if (request->workbench) {
        display.app.repair.bench =
            workbench_open(session, &(struct workbench_options){ .path = request->workbench });
        finish_workbench(&display);
    }
    go_to(&display, wanted->moment, &offscreen, request->out);
    press(&display, wanted->keys, request->out);
    draw(&display);

    fprintf(request->out, "h2oviz %s\n%dx%d on %s; keys: %s\n\n", wanted->arguments,
            wanted->columns, wanted->rows, terminal, wanted->keys ? wanted->keys : "none");
    cells_describe(request->out, offscreen.picture, &offscreen.theme);

    panel_close(&display.app.panel);
    if (request->workbench)
        workbench_close(display.app.repair.bench);
    challenge_end(&display.app);
    progress_close(progress);
    course_free(course);
    offscreen_close(&offscreen);
    return true;
}
