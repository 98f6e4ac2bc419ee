#include "ui/tui/repair.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ui/course/exercises.h"
#include "ui/tui/app.h"
#include "ui/tui/editor.h"
#include "ui/tui/panes/panes.h"

enum { PAGE_LINES = 10, CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

static bool is_judged(const struct workbench *bench, enum result result)
{
    return bench->state == WORKBENCH_JUDGED &&
           verification_verdict(bench->verification)->result == result;
}

bool repair_shows_page(const struct app *app)
{
    const struct workbench *bench = app->repair.bench;
    return bench &&
           (workbench_lacks_run(bench) ||
            (workbench_path(bench) && !app->repair.watching && !is_judged(bench, RESULT_FAIL)));
}

const struct embedded *repair_exercise(const struct app *app, int distance)
{
    const char *path = app->repair.bench ? workbench_path(app->repair.bench) : NULL;
    const int index = path ? exercises_find(path) : -1;
    return index < 0 ? NULL : exercises_at(strrchr(path, '.'), index + distance);
}

/* Any panel but the one that holds a verdict stays open. */
static void take_news(struct app *app, enum workbench_news news)
{
    if (news == NEWS_NONE)
        return;
    if (app->panel.kind == &verify_panel)
        panel_close(&app->panel);
    const struct panel open = app->panel;
    app->panel = (struct panel){ 0 };
    app_begin_run(app, false);
    app->panel = open;
    app->repair.watching = false;
    if (news == NEWS_RUN && !workbench_path(app->repair.bench))
        app_say(app, HUE_ACCENT, "Your file has changed, so the run starts again. v verifies it.");
}

void repair_update(struct app *app, int64_t now)
{
    take_news(app, workbench_update(app->repair.bench, now));
    const struct embedded *exercise = repair_exercise(app, 0);
    if (exercise && app->progress && is_judged(app->repair.bench, RESULT_PASS) &&
        !progress_finished(app->progress, PROGRESS_EXERCISE, exercise->name))
        progress_finish(app->progress, PROGRESS_EXERCISE, exercise->name, 0);
}

void repair_open(struct app *app, const char *path)
{
    workbench_put(app->repair.bench, path);
    panel_close(&app->panel);
    take_news(app, NEWS_OUTDATED);
}

static void turn_exercise(struct app *app, bool forward)
{
    const struct embedded *exercise = repair_exercise(app, forward ? 1 : -1);
    if (!exercise) {
        panel_open(app, &exercises_panel);
        return;
    }
    char *present = memory_string(workbench_path(app->repair.bench));
    struct error error;
    char *path = exercises_provide(dirname(present), exercise, &error);
    if (path)
        repair_open(app, path);
    else
        app_say(app, HUE_BAD, "%s", error.text);
    free(path);
    free(present);
}

static void edit(struct app *app)
{
    const struct workbench *bench = app->repair.bench;
    const bool first = strcmp(session_scenario(app->session)->strategy, STRATEGY_EXTERNAL) == 0;
    const char *path =
        bench->paths[first || !bench->paths[COMPARED_FILE] ? OWN_FILE : COMPARED_FILE];
    int line = 1;
    if (!path) {
        app_say(app, HUE_ACCENT, "There is no file of yours here. Press l for the exercises.");
        return;
    }
    if (repair_shows_page(app)) {
        path = bench->sources.files[bench->rejection.file].path;
        line = bench->rejection.line ? bench->rejection.line : app->view.code_top + 1;
    } else if (session_runs_file(app->session)) {
        const struct frame frame =
            view_frame(first ? app->session : session_second(app->session), PLAYBACK_PAUSED, 1, 0);
        line = code_line_on_show(&frame, first ? &app->view : &app->second_view);
    }
    player_reset(&app->player, false);
    free(app->repair.command);
    app->repair.command = editor_command(path, larger(line, 1));
}

void repair_edited(struct app *app, int status)
{
    /* A watched file's news comes by itself. */
    if (*app->repair.bench->watch.failure.text)
        take_news(app, workbench_refresh(app->repair.bench, false));
    if (status == CANNOT_EXECUTE || status == NOT_FOUND)
        app_say(app, HUE_BAD,
                "The editor did not start. Set VISUAL or EDITOR to one that you have.");
}

/* True if there is no more for the key to do. */
static bool read_again(struct app *app)
{
    const enum workbench_news news = workbench_refresh(app->repair.bench, false);
    take_news(app, news);
    bool started = false;
    struct error error;
    if (repair_shows_page(app))
        return true;
    if (!workbench_reread(app->repair.bench, &started, &error)) {
        app_say(app, HUE_BAD, "%s", error.text);
        return true;
    }
    if (started) {
        app_begin_run(app, app->player.playing);
        app_say(app, HUE_ACCENT, "The scenario has changed, and was read again.");
    }
    return started || news != NEWS_NONE;
}

/* On the bench, the verdict takes the place of the usual panel. */
static bool verify(struct app *app)
{
    struct workbench *bench = app->repair.bench;
    const bool on_bench = workbench_path(bench) && (repair_shows_page(app) ||
                                                    strcmp(session_scenario(app->session)->strategy,
                                                           STRATEGY_EXTERNAL) == 0);
    take_news(app, workbench_refresh(bench, on_bench));
    *app->view.message.text = '\0';
    return on_bench || repair_shows_page(app);
}

static void watch_run(struct app *app)
{
    app->repair.watching = !workbench_lacks_run(app->repair.bench);
    if (app->repair.watching)
        app_begin_run(app, true);
}

static bool page_key(struct app *app, struct key_match match)
{
    const int direction = match.which % 2 ? 1 : -1;
    switch (match.action) {
    case ACTION_SCROLL:
    case ACTION_PAGE:
        view_scroll(&app->view, PANE_CODE,
                    direction * (match.action == ACTION_PAGE ? PAGE_LINES : 1));
        return true;
    case ACTION_NEXT_ARRIVAL:
        if (repair_exercise(app, 0) && is_judged(app->repair.bench, RESULT_PASS))
            turn_exercise(app, true);
        else
            watch_run(app);
        return true;
    case ACTION_PLAY:
        watch_run(app);
        return true;
    case ACTION_GOAL:
        return workbench_lacks_run(app->repair.bench);
    default:
        return match.action != ACTION_LESSONS && match.action != ACTION_HELP &&
               match.action != ACTION_QUIT;
    }
}

bool repair_key(struct app *app, struct key_match match)
{
    if (!app->repair.bench)
        return false;
    if (match.action == ACTION_RESTART)
        return read_again(app);
    if (match.action == ACTION_VERIFY)
        return verify(app);
    if (match.action == ACTION_EDIT)
        edit(app);
    else if (match.action == ACTION_LESSON && repair_exercise(app, 0))
        turn_exercise(app, match.which % 2);
    else
        return repair_shows_page(app) && page_key(app, match);
    return true;
}
