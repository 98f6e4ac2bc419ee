/* The main loop. Only this file and long_work.c read the real clock. */
#include "ui/tui/tui.h"

#include <stdlib.h>

#include "base/clock.h"
#include "base/signals.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"
#include "ui/tui/lecture.h"
#include "ui/tui/long_work.h"
#include "ui/tui/terminal.h"

/* Waking this much later than asked means that the program was stopped. */
enum { OVERSLEPT = SECOND / 2 };

static bool is_paused_by_panel(const struct app *app)
{
    return app->panel.kind && !app->panel.kind->live;
}

static void advance(struct app *app)
{
    struct error error;
    if (is_paused_by_panel(app))
        player_skip_time(&app->player);
    else if (!player_advance(&app->player, &error))
        app_say(app, HUE_BAD, "%s", error.text);
}

static void draw(struct app *app, const struct theme *theme, struct targets *targets)
{
    struct canvas screen = canvas_of(stdscr, theme);
    screen.targets = targets;
    app_draw(app, &screen, clock_now());
}

/* Each event is aimed at the screen as the keys and clicks before it have left it. */
static void read_mouse(struct app *app, const struct theme *theme)
{
    struct mouse_event events[MOUSE_EVENTS_AT_ONCE];
    const int count = terminal_mouse(events);
    for (int i = 0; i < count && !app->quit; i++) {
        struct targets targets = { .count = 0 };
        draw(app, theme, &targets);
        mouse_act(app, &targets, events[i]);
    }
}

/* Stops after a frame's time, so that a flood of keys leaves time to draw; true if some may be
 * left. A key may start a free run, whose descriptor stays silent until it is asked for a step,
 * so the player advances after the last key. */
static bool read_keys(struct app *app, const struct theme *theme, struct long_work *work)
{
    bool any = false;
    const int64_t deadline = clock_now() + FRAME_TIME;
    while (!app->quit && !app->repair.command && clock_now() < deadline) {
        const int key = long_work_key(work);
        if (key == KEY_NONE) {
            if (any && player_descriptor(&app->player) >= 0)
                advance(app);
            return false;
        }
        any = true;
        if (key == SPECIAL(KEY_MOUSE))
            read_mouse(app, theme);
        else if (key != SPECIAL(KEY_RESIZE))
            app_key(app, key);
    }
    return true;
}

/* Sleep until a key, or until there is something new to show, but at least to the end of the
 * frame, however fast a free run sends news. False if the program must end. */
static bool wait_for_work(struct app *app, const struct terminal *terminal, int64_t frame_began,
                          bool stepped, int panel_descriptor)
{
    const int64_t now = clock_now();
    const int64_t to_frame = frame_began + FRAME_TIME > now ? frame_began + FRAME_TIME - now : 0;
    int64_t delay = is_paused_by_panel(app) ? NEVER : player_delay(&app->player);
    int descriptor = is_paused_by_panel(app) ? panel_descriptor : player_descriptor(&app->player);
    if (descriptor < 0)
        descriptor = challenge_descriptor(app);
    if (picture_moving(&app->view.picture) || picture_moving(&app->second_view.picture) ||
        (stepped && descriptor >= 0) || (delay != NEVER && delay < to_frame)) {
        delay = to_frame;
        descriptor = -1;
    }
    int descriptors[AWAITED_DESCRIPTORS] = { descriptor };
    workbench_descriptors(app->repair.bench, descriptors + 1);
    const int64_t to_compile = workbench_delay(app->repair.bench, now);
    if (to_compile != NEVER && (delay == NEVER || to_compile < delay))
        delay = to_compile;
    const bool alive = terminal_wait(terminal, descriptors, delay);
    if (delay != NEVER && clock_now() - now > delay + OVERSLEPT)
        player_skip_time(&app->player);
    return alive;
}

static void run_editor(struct app *app, const struct terminal *terminal)
{
    if (!app->repair.command)
        return;
    const int status = terminal_lend(terminal, app->repair.command);
    free(app->repair.command);
    app->repair.command = NULL;
    repair_edited(app, status);
}

bool tui_run(struct session *session, const struct tui_options *options, struct error *error)
{
    struct terminal terminal;
    if (!terminal_open(&terminal, error))
        return false;
    const struct theme theme = theme_start(options->ascii || !terminal.unicode);
    struct app app = {
        .session = session,
        .player = { .session = session, .clock = clock_now, .speed = options->speed },
        .repair.bench = workbench_open(session, &options->workbench),
        .course = options->course,
        .progress = options->progress,
        .start_paused = options->paused,
    };
    struct long_work work = { .app = &app, .terminal = &terminal, .theme = &theme };
    session_set_meter(session, long_work_meter(&work));
    app_begin_run(&app, !options->paused);
    if (options->pick)
        panel_open(&app, &lessons_panel);

    draw(&app, &theme, NULL); /* keys typed ahead need the size of a note's page */
    terminal_refresh();
    for (bool alive = true; alive;) {
        const int64_t frame_began = clock_now();
        const uint64_t shown = app.view.step;
        advance(&app);
        const bool more_keys = read_keys(&app, &theme, &work);
        if (app.quit)
            break;
        run_editor(&app, &terminal);
        repair_update(&app, clock_now());
        const struct panel_kind *panel = app.panel.kind;
        const int panel_descriptor = panel && panel->update ? panel->update(&app) : -1;
        draw(&app, &theme, NULL);
        terminal_refresh();
        lecture_record(&app);
        alive = more_keys ? terminal_wait(&terminal, (const int[]){ -1, -1, -1 }, 0)
                          : wait_for_work(&app, &terminal, frame_began, app.view.step != shown,
                                          panel_descriptor);
    }
    session_set_meter(session, (struct meter){ 0 });
    panel_close(&app.panel);
    challenge_end(&app);
    terminal_close(&terminal);
    signals_interrupt(); /* the program is ending, so a compiler need not finish */
    workbench_close(app.repair.bench);
    free(app.repair.command);
    return true;
}
