#include "ui/tui/long_work.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "ui/tui/keys.h"

/* A shorter branch is over in a moment, so it shows nothing and reads no key. */
enum { LEAST_STEPS = 2000 };

/* As wide as the prompt for a file, which it covers. */
enum { WIDTH = 64, ROWS = 5, ESTIMATE_AFTER = SECOND / 2 };

static struct canvas draw_frame(const struct canvas *screen, const char *title, int rows)
{
    static const struct panel_kind modal = { .live = false };
    return panel_frame(screen, &(struct panel){ .kind = &modal }, (struct point){ WIDTH, rows },
                       title, "Esc cancel");
}

static void draw_loading(const struct canvas *screen, const struct meter *meter, int64_t elapsed)
{
    const struct canvas inside = draw_frame(screen, "Opening", 1);
    canvas_print(&inside, 0, 0, bold(HUE_PLAIN), "Reading a scenario of %.1f MiB: %.1f s so far",
                 (double)meter->total / (1 << 20), (double)elapsed / SECOND);
}

static void draw_branching(const struct canvas *screen, const struct meter *meter, int64_t elapsed)
{
    const struct canvas inside = draw_frame(screen, "Branching", ROWS);
    const double share = (double)meter->done / (double)meter->total;
    const int done = (int)(share * inside.width);
    canvas_fill(&inside, (struct rect){ 0, 0, inside.width, 1 }, ink(HUE_MUTED), "·");
    canvas_fill(&inside, (struct rect){ 0, 0, done, 1 }, bold(HUE_ACCENT), "━");
    const int x = canvas_print(&inside, 0, 1, bold(HUE_PLAIN), "%" PRIu64 " of %" PRIu64 " steps",
                               meter->done, meter->total);
    if (elapsed >= ESTIMATE_AFTER)
        canvas_print(&inside, x, 1, ink(HUE_PLAIN), ", about %.0f s left",
                     (double)elapsed / SECOND * (1 / share - 1));
    canvas_paragraph(&inside, 0, 3, ink(HUE_PLAIN),
                     "Threads cannot run backwards, so to act in the past, the run is replayed "
                     "from its start.");
}

/* Escape for a click on the panel's hint; else KEY_NONE. */
static int clicked_key(const struct targets *targets)
{
    struct mouse_event events[MOUSE_EVENTS_AT_ONCE];
    const int count = terminal_mouse(events);
    int key = KEY_NONE;
    for (int i = 0; i < count && key == KEY_NONE; i++)
        key = mouse_key(targets, events[i]);
    return key;
}

/* False to cancel. After other keys a q may be part of a file's name, so there it waits its turn.
 */
static bool read_keys(struct long_work *work, const struct targets *targets)
{
    for (int key; (key = terminal_key()) != KEY_NONE;) {
        if (key == SPECIAL(KEY_MOUSE))
            key = clicked_key(targets);
        work->app->quit = !work->key_count && keys_lookup(key).action == ACTION_QUIT;
        if (key == KEY_ESCAPE || work->app->quit) {
            work->key_count = 0;
            return false;
        }
        if (key == SPECIAL(KEY_RESIZE))
            erase();
        else if (key != KEY_NONE && work->key_count < MOST_KEYS_AHEAD)
            work->keys[work->key_count++] = key;
    }
    return true;
}

static bool report(const struct meter *meter)
{
    struct long_work *work = meter->context;
    const int64_t now = clock_now();
    player_skip_time(&work->app->player);
    if (meter->done == 1)
        work->began = work->next_frame = now;
    if ((meter->kind == METER_BRANCH && meter->total < LEAST_STEPS) || now < work->next_frame)
        return true;
    work->next_frame = now + FRAME_TIME;

    struct targets targets = { .count = 0 };
    struct canvas screen = canvas_of(stdscr, work->theme);
    screen.targets = &targets;
    (meter->kind == METER_LOAD ? draw_loading : draw_branching)(&screen, meter, now - work->began);
    terminal_refresh();
    return terminal_wait(work->terminal, (const int[]){ -1, -1, -1 }, 0) &&
           read_keys(work, &targets);
}

struct meter long_work_meter(struct long_work *work)
{
    return (struct meter){ .report = report, .context = work };
}

int long_work_key(struct long_work *work)
{
    if (!work->key_count)
        return terminal_key();
    const int key = *work->keys;
    memmove(work->keys, work->keys + 1, (size_t)--work->key_count * sizeof key);
    return key;
}
