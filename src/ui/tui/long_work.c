#include "ui/tui/branching.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "ui/tui/keys.h"

/* A shorter branch is over in a moment, so it shows nothing and reads no key. */
enum { LEAST_STEPS = 2000 };

enum { WIDTH = 56, ROWS = 5, ESTIMATE_AFTER = SECOND / 2 };

static void draw(const struct canvas *screen, const struct meter *meter, int64_t elapsed)
{
    static const struct panel_kind modal = { .live = false };
    const struct canvas inside =
        panel_frame(screen, &(struct panel){ .kind = &modal }, (struct point){ WIDTH, ROWS },
                    "Branching", "Esc cancel");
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
static bool read_keys(struct branching *branching, const struct targets *targets)
{
    for (int key; (key = terminal_key()) != KEY_NONE;) {
        if (key == SPECIAL(KEY_MOUSE))
            key = clicked_key(targets);
        branching->app->quit = !branching->key_count && keys_lookup(key).action == ACTION_QUIT;
        if (key == KEY_ESCAPE || branching->app->quit) {
            branching->key_count = 0;
            return false;
        }
        if (key == SPECIAL(KEY_RESIZE))
            erase();
        else if (key != KEY_NONE && branching->key_count < MOST_KEYS_AHEAD)
            branching->keys[branching->key_count++] = key;
    }
    return true;
}

static bool report(const struct meter *meter)
{
    struct branching *branching = meter->context;
    const int64_t now = clock_now();
    player_skip_time(&branching->app->player);
    if (meter->done == 1)
        branching->began = branching->next_frame = now;
    if (meter->total < LEAST_STEPS || now < branching->next_frame)
        return true;
    branching->next_frame = now + FRAME_TIME;

    struct targets targets = { .count = 0 };
    struct canvas screen = canvas_of(stdscr, branching->theme);
    screen.targets = &targets;
    draw(&screen, meter, now - branching->began);
    terminal_refresh();
    return terminal_wait(branching->terminal, (const int[]){ -1, -1, -1 }, 0) &&
           read_keys(branching, &targets);
}

struct meter branching_meter(struct branching *branching)
{
    return (struct meter){ .report = report, .context = branching };
}

int branching_key(struct branching *branching)
{
    if (!branching->key_count)
        return terminal_key();
    const int key = *branching->keys;
    memmove(branching->keys, branching->keys + 1, (size_t)--branching->key_count * sizeof key);
    return key;
}
