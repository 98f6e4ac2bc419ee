/* The top line: which lesson this is, what runs it, and how. */
#include <inttypes.h>

#include "base/text.h"
#include "ui/tui/panes/panes.h"

enum { LEAST_TITLE = 20 };

struct state {
    const char *word;
    enum hue hue;
};

static struct state run_state(const struct frame *frame)
{
    const struct scene_status *status = scene_status(frame->scene);
    if (frame->board && frame->board->won_at)
        return (struct state){ "you won", HUE_GOOD };
    if (frame->board && !status->crashed)
        return frame->board->moves.count ? (struct state){ "your move", HUE_ACCENT }
                                         : (struct state){ "no moves", HUE_WARNING };
    if (status->crashed)
        return (struct state){ "crashed", HUE_BAD };
    if (frame->run.shut_down)
        return (struct state){ "shut down", HUE_MUTED };
    if (status->hung)
        return (struct state){ "stuck", HUE_BAD };
    if (frame->playback == PLAYBACK_STEPPING)
        return (struct state){ "stepping", HUE_ACCENT };
    if (frame->playback == PLAYBACK_PAUSED)
        return (struct state){ "paused", HUE_WARNING };
    if (status->at_rest)
        return (struct state){ "at rest", HUE_ACCENT };
    return (struct state){ "playing", HUE_GOOD };
}

struct text_line header_title(const struct scenario *scenario)
{
    enum { MOST_ATOMS = 200 };
    if (scenario->name || !scenario->batch_count)
        return text_format("%s", scenario->name ? scenario->name : "Sandbox");
    struct text_line title = { "Arrivals" };
    for (size_t b = 0, atoms = 0; b < scenario->batch_count && atoms < MOST_ATOMS; b++) {
        const struct batch *batch = &scenario->batches[b];
        for (size_t i = 0; i < batch->atoms.count && atoms++ < MOST_ATOMS; i++)
            text_append(title.text, sizeof title.text, "%s%s", i ? "" : " ",
                        scenario->molecule.symbol[batch->atoms.elements[i]]);
        if (batch->repeat == REPEAT_FOREVER)
            text_append(title.text, sizeof title.text, " for ever");
        else if (batch->repeat != 1)
            text_append(title.text, sizeof title.text, " ×%" PRIu64, batch->repeat);
    }
    return title;
}

static struct text_line place_of(const struct frame *frame)
{
    return frame->lesson.number ? text_format(" %d/%d ", frame->lesson.number, frame->lesson.count)
                                : (struct text_line){ "" };
}

/* Text with a space at each side, cut to `room`. */
static void draw_label(const struct canvas *canvas, int x, int room, struct style style,
                       const char *text)
{
    const int width = smaller(text_width(text) + 2, room);
    const struct canvas label = canvas_part(canvas, (struct rect){ x, 0, width, 1 });
    const struct canvas inside = canvas_inset(&label, 1, 0);
    canvas_clear(&label, ink(HUE_PLAIN));
    canvas_print(&inside, 0, 0, style, "%s", text);
}

/* The state has a fixed width, so that its neighbours stay still. Returns its first column. */
static int draw_state(const struct canvas *row, const struct frame *frame)
{
    const struct state state = run_state(frame);
    const struct text_line speed =
        frame->board ? (struct text_line){ "" } : text_format(" %g× ", frame->speed);
    const int width = text_width("shut down") + (frame->board ? 2 : 1),
              end = row->width - text_width(speed.text);
    const struct rect rect = { end - width, 0, width, 1 };
    const struct canvas badge = canvas_part(row, rect);
    canvas_text(row, end, 0, ink(HUE_PLAIN), speed.text);
    canvas_clear(&badge, filled(state.hue));
    canvas_centre(&badge, 0, filled(state.hue), state.word);
    if (!frame->board)
        canvas_target(row, rect, (struct target){ .kind = TARGET_KEY, .value = ' ' });
    return rect.x;
}

void header_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct canvas row = canvas_inset(canvas, 1, 0);
    const struct text_line title = header_title(frame->scenario);
    const struct text_line strategy = text_format(
        "%s%s%s", frame->source.strategy, frame->run.free && *frame->source.strategy ? " · " : "",
        frame->run.free ? "free" : "");
    const int start = canvas_text(&row, 0, 0, filled(HUE_ACCENT), place_of(frame).text);
    int end = draw_state(&row, frame);

    /* The source's border names the strategy too, so a lesson's title comes first. */
    const int kept = frame->scenario->name ? text_width(title.text) + 2 : LEAST_TITLE;
    const int width = text_width(strategy.text) + 2;
    if (*strategy.text && end - width - start >= kept) {
        end -= width;
        draw_label(&row, end, width, ink(HUE_PLAIN), strategy.text);
    }
    draw_label(&row, start, end - start, bold(HUE_PLAIN), title.text);
}
