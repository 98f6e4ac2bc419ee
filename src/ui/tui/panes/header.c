/* The top line: what is running, and how. */
#include <inttypes.h>

#include "ui/tui/panes/panes.h"

enum { LEAST_TITLE = 16 };

struct state {
    const char *word;
    enum hue hue;
};

static struct state run_state(const struct frame *frame)
{
    const struct scene_status *status = scene_status(frame->scene);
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

/* "H₂O · barrier". Several allowed groups go by their word, as their formulas would not fit. */
static struct text_line subject(const struct frame *frame)
{
    const struct molecule *molecule = scene_molecule(frame->scene);
    const struct formula_text formula = molecule_formula(molecule, 0, FORMULA_SUBSCRIPTS);
    return text_format(
        "%s · %s%s ", molecule->compositions == 1 ? formula.text : scene_words(frame->scene)->group,
        frame->source.strategy, frame->run.free ? " · free" : "");
}

/* A scenario with no name goes by its arrivals: "Arrivals HHO ×100 O". */
static void draw_title(const struct canvas *canvas, const struct scenario *scenario)
{
    const struct style style = bold(HUE_PLAIN);
    if (scenario->name || !scenario->batch_count) {
        canvas_print(canvas, 0, 0, style, "%s", scenario->name ? scenario->name : "Sandbox");
        return;
    }
    int x = canvas_print(canvas, 0, 0, style, "Arrivals");
    for (size_t b = 0; b < scenario->batch_count && x < canvas->width; b++) {
        const struct batch *batch = &scenario->batches[b];
        for (size_t i = 0; i < batch->atoms.count && x < canvas->width; i++)
            x = canvas_print(canvas, x, 0, style, "%s%s", i ? "" : " ",
                             scenario->molecule.symbol[batch->atoms.elements[i]]);
        if (batch->repeat == REPEAT_FOREVER)
            x = canvas_print(canvas, x, 0, style, " for ever");
        else if (batch->repeat != 1)
            x = canvas_print(canvas, x, 0, style, " ×%" PRIu64, batch->repeat);
    }
    if (x >= canvas->width)
        canvas_text(canvas, canvas->width - 1, 0, style, "…");
}

void header_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct state state = run_state(frame);
    const struct text_line what = subject(frame);
    char position[80];
    snprintf(position, sizeof position, " %g× · step %" PRIu64 "/%" PRIu64 " ", frame->speed,
             frame->run.step, frame->run.last_step);

    /* The counter has room to grow, so that its neighbours stay still. */
    int x = canvas->width - larger(text_width(position), text_width(" 1× · step 10/10 "));
    canvas_text(canvas, x, 0, ink(HUE_PLAIN), position);
    x -= larger(text_width(state.word), text_width("stepping")) + 2;
    canvas_print(canvas, x, 0, filled(state.hue), " %s ", state.word);

    const int what_width = clamp(text_width(what.text), 0, x - LEAST_TITLE);
    x -= what_width;
    const struct canvas middle = canvas_part(canvas, (struct rect){ x, 0, what_width, 1 });
    canvas_print(&middle, 0, 0, ink(HUE_PLAIN), "%s", what.text);

    const struct canvas title = canvas_part(canvas, (struct rect){ 1, 0, x - 3, 1 });
    draw_title(&title, frame->scenario);
}
