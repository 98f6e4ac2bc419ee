/* Sliders for the delays, which take effect while the run goes on. */
#include "base/memory.h"
#include "ui/tui/app.h"
#include "ui/tui/keys.h"

static const struct slider {
    const char *name, *meaning;
    size_t offset;
} sliders[] = {
    { "arrival", "The time between arrivals.", offsetof(struct delays, arrival) },
    { "step", "The time that each call takes.", offsetof(struct delays, step) },
    { "bond", "The time that each release takes.", offsetof(struct delays, bond) },
    { "jitter", "How much the times vary at random.", offsetof(struct delays, jitter) },
};

static const int notches_ms[] = { 0,   10,  25,  50,   100,  150,  200,  300,  400,
                                  500, 600, 800, 1000, 1500, 2000, 3000, 5000, 10000 };

enum { SLIDERS = ARRAY_LEN(sliders), NOTCHES = ARRAY_LEN(notches_ms), TRACK_X = 11 };
enum { PANEL_WIDTH = 47 }; /* inside; the box then covers the source at 80x24 */

static int64_t *delay_of(struct delays *delays, int slider)
{
    return (int64_t *)((char *)delays + sliders[slider].offset);
}

static int64_t notch(int index)
{
    return (int64_t)notches_ms[index] * MILLISECOND;
}

static void draw(const struct canvas *screen, struct app *app)
{
    const struct canvas inside =
        panel_frame(screen, &app->panel, (struct point){ PANEL_WIDTH, SLIDERS + 1 }, "Delays",
                    "↑↓ choose  ←→ adjust  Esc close");
    canvas_print(&inside, 2, SLIDERS, ink(HUE_PLAIN), "%s", sliders[app->panel.cursor].meaning);
    struct delays delays = session_status(app->session).delays;
    for (int y = 0; y < SLIDERS; y++) {
        const int64_t micros = *delay_of(&delays, y);
        const struct canvas label = canvas_part(&inside, (struct rect){ 0, y, TRACK_X - 1, 1 });
        canvas_text(&label, 2, 0, panel_row(&label, 0, y == app->panel.cursor, ink(HUE_PLAIN)),
                    sliders[y].name);
        int knob = 0;
        while (knob + 1 < NOTCHES && notch(knob + 1) <= micros)
            knob++;
        for (int i = 0; i < NOTCHES; i++)
            canvas_text(&inside, TRACK_X + i, y, i <= knob ? bold(HUE_ACCENT) : ink(HUE_MUTED),
                        i == knob  ? "●"
                        : i < knob ? "━"
                                   : "·");
        canvas_target(&inside, (struct rect){ TRACK_X, y, NOTCHES, 1 },
                      (struct target){ .kind = TARGET_SLIDER, .value = y });
        canvas_print(&inside, TRACK_X + NOTCHES + 1, y, bold(HUE_PLAIN), "%6s",
                     duration_format(micros).text);
    }
}

static void set_delay(struct app *app, int64_t micros)
{
    struct delays delays = session_status(app->session).delays;
    *delay_of(&delays, app->panel.cursor) = micros;
    session_request(app->session, (struct request){ REQUEST_DELAYS, .delays = delays },
                    &app->panel.failure);
}

static void adjust(struct app *app, bool longer)
{
    struct delays delays = session_status(app->session).delays;
    const int64_t micros = *delay_of(&delays, app->panel.cursor);
    for (int i = 0; i < NOTCHES; i++) {
        const int64_t value = notch(longer ? i : NOTCHES - 1 - i);
        if (longer ? value > micros : value < micros) {
            set_delay(app, value);
            return;
        }
    }
}

static bool key_pressed(struct app *app, int key)
{
    const struct key_match match = keys_lookup(key);
    if (match.action == ACTION_STEP || match.action == ACTION_SPEED)
        adjust(app, match.which % 2);
    else if (key == SPECIAL(KEY_MOUSE))
        set_delay(app, notch(app->panel.clicked_column));
    else if (key == '\n')
        panel_close(&app->panel);
    else
        return panel_move(&app->panel, key, SLIDERS);
    return true;
}

const struct panel_kind delays_panel = { .draw = draw, .key = key_pressed, .live = true, NULL };
