/* The function bar: as many of the key table's rows as fit, most useful first. */
#include "ui/tui/keys.h"
#include "ui/tui/panes/panes.h"

enum { LAST_RANK = 32 };

/* These do nothing once every thread is joined, and give their room to the keys that do. */
static bool needs_live_run(enum action action)
{
    return action == ACTION_PLAY || action == ACTION_NEXT_ARRIVAL || action == ACTION_ADD_SYMBOL ||
           action == ACTION_ADD_NTH || action == ACTION_DELAYS || action == ACTION_SPEED ||
           action == ACTION_PICK_THREAD || action == ACTION_SHUT_DOWN;
}

static bool is_shown(const struct binding *row, const struct frame *frame, int rank)
{
    const struct molecule *molecule = scene_molecule(frame->scene);
    const bool by_symbol = molecule->elements == 2 && molecule_element(molecule, "H") >= 0 &&
                           molecule_element(molecule, "O") >= 0;
    return row->bar_rank > 0 && row->bar_rank <= rank &&
           !(frame->run.shut_down && needs_live_run(row->action)) &&
           row->action != (by_symbol ? ACTION_ADD_NTH : ACTION_ADD_SYMBOL);
}

/* Returns the width, which a canvas of no height measures without drawing. */
static int draw_rows(const struct canvas *canvas, const struct frame *frame, int rank)
{
    int x = -1;
    for (const struct binding *row = bindings; row->action != ACTION_NONE; row++) {
        if (!is_shown(row, frame, rank))
            continue;
        const bool pauses = row->action == ACTION_PLAY && frame->playback == PLAYBACK_PLAYING;
        x = canvas_text(canvas, x + 2, 0, filled(HUE_KEY), row->bar_label);
        x = canvas_text(canvas, x + 1, 0, (struct style){ HUE_MUTED, .filled = true },
                        pauses ? "pause" : row->bar_word);
    }
    return x;
}

void key_bar_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct canvas ruler = canvas_part(canvas, (struct rect){ 0, 0, canvas->width, 0 });
    struct frame widest = *frame;
    widest.playback = PLAYBACK_PLAYING;
    int rank = 1;
    for (int stride = LAST_RANK / 2; stride > 0; stride /= 2)
        if (draw_rows(&ruler, &widest, rank + stride) <= canvas->width)
            rank += stride;
    canvas_clear(canvas, filled(HUE_MUTED));
    draw_rows(canvas, frame, rank);
}
