/* The reactor's fixtures: lanes, gates, the chamber, and their headings. */
#include <inttypes.h>

#include "ui/tui/draw/figure.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/reactor_layout.h"

enum { HEADING_ROWS = 1, THREADS_ASKED = 4 };

/* Large atoms get a blank row above the headings, and another above the shared state. */
static int margin(enum atom_size size)
{
    return size >= ATOM_BIG;
}

int reactor_rows(const struct scene *scene, int width, enum atom_size size)
{
    return HEADING_ROWS + reactor_layout_rows(scene, size) + shared_state_rows(scene, width) +
           2 * margin(size);
}

static void draw_arrow(const struct reactor_layout *layout, int from, int to, int y)
{
    canvas_fill(&layout->canvas, (struct rect){ from, y, to - from, 1 }, ink(HUE_MUTED), "─");
    canvas_text(&layout->canvas, to, y, ink(HUE_MUTED), "▶");
}

/* Centred over a fixture, on the row above the lanes. */
static void draw_heading(const struct canvas *headings, struct rect fixture, struct style style,
                         const char *text)
{
    const struct canvas part =
        canvas_part(headings, (struct rect){ fixture.x, 0, fixture.width, 1 });
    canvas_centre(&part, 0, style, text);
}

static bool is_shut_down(const struct scene *scene)
{
    return scene_status(scene)->closed && scene_status(scene)->ended;
}

static void draw_gate(const struct reactor_layout *layout, int element,
                      const struct scene_part *part)
{
    const struct molecule *molecule = scene_molecule(layout->scene);
    const struct canvas gate = canvas_part(&layout->canvas, layout->gates);
    const struct style style = bold(theme_element_hue(element));
    const int x = atom_width(layout->scene, ATOM_TINY) + 3, y = layout->lanes[element];
    const int dots = reactor_dots(layout->scene, layout->canvas.width, part);

    canvas_text(&gate, 2, y, style, molecule->symbol[element]);
    if (is_shut_down(layout->scene))
        canvas_text(&gate, x, y, ink(HUE_MUTED), "off");
    else if (dots)
        for (int i = 0; i < dots; i++)
            canvas_text(&gate, x + 2 * i, y, i < part->value ? style : ink(HUE_MUTED),
                        i < part->value ? "●" : "○");
    else if (part->role == PART_QUEUE)
        canvas_print(&gate, x, y, style, "%d", part->value);
    else
        canvas_print(&gate, x, y, style, "%d/%d", part->value, figure_need(molecule, element));

    if (layout->size >= ATOM_BIG)
        canvas_box(&gate, (struct rect){ 0, y - 1, gate.width, 3 }, ink(style.hue));
    canvas_text(&gate, 0, y, ink(style.hue), "┤");
    canvas_text(&gate, gate.width - 1, y, ink(style.hue), "├");
}

static void draw_lanes(const struct reactor_layout *layout, const struct canvas *headings)
{
    const int start = layout->queue.x + layout->queue.width + 1, end = layout->chamber.x - 2;
    const struct scene_part *any = NULL;
    bool dots = true;
    for (int element = 0; element < scene_molecule(layout->scene)->elements; element++) {
        const int gate = reactor_gate(layout->scene, element), y = layout->lanes[element];
        if (gate == NO_PART) {
            draw_arrow(layout, start, end, y);
            continue;
        }
        any = scene_part(layout->scene, gate);
        draw_arrow(layout, start, layout->gates.x - 2, y);
        draw_arrow(layout, layout->gates.x + layout->gates.width + 1, end, y);
        draw_gate(layout, element, any);
        dots = dots && reactor_dots(layout->scene, layout->canvas.width, any);
    }

    if (!any)
        return;
    const struct text_line family = reactor_part_family(any);
    const char *title = any->role == PART_QUEUE ? "queued" : family.text;
    if (any->role == PART_GATE)
        title = dots ? "gates" : "free permits";
    draw_heading(headings, (struct rect){ start, 0, end - start + 1, 1 }, ink(HUE_MUTED), title);
}

/* The strategy's own threads release the chamber's atoms, so they go on its bottom border. */
static void draw_started(const struct reactor_layout *layout)
{
    struct actor threads[THREADS_ASKED];
    const size_t count = scene_started(layout->scene, threads, THREADS_ASKED);
    if (!count)
        return;
    const struct rect chamber = layout->chamber;
    const struct canvas floor = canvas_part(
        &layout->canvas, (struct rect){ chamber.x + 1, chamber.height - 1, chamber.width - 2, 1 });
    if (count > 1) {
        atom_names(&floor, (struct point){ 1, 0 }, layout->scene, threads, THREADS_ASKED, count);
        return;
    }
    const struct text_line label =
        text_format(" %s %s ", actor_name(scene_molecule(layout->scene), threads[0]).text,
                    scene_thread(layout->scene, threads[0])->asleep ? "asleep" : "awake");
    canvas_centre(&floor, 0, atom_style(layout->scene, threads[0]), label.text);
}

static void draw_chamber(const struct reactor_layout *layout, const struct canvas *headings)
{
    const struct scene_part *barrier = scene_part(layout->scene, reactor_barrier(layout->scene));
    if (barrier)
        draw_heading(headings, layout->chamber, bold(HUE_PLAIN),
                     text_format("barrier %d/%d", barrier->value, barrier->size).text);
    else
        draw_heading(headings, layout->chamber, ink(HUE_MUTED), "admitted");
    canvas_box(&layout->canvas, layout->chamber, ink(HUE_PLAIN));
    draw_started(layout);
    draw_arrow(layout, layout->chamber.x + layout->chamber.width + 1, layout->product.x - 1,
               layout->chamber.height / 2);
}

static void draw_product_heading(const struct reactor_layout *layout, const struct canvas *headings)
{
    const struct group *group = scene_latest_group(layout->scene);
    const uint64_t number = group ? group->number : 1;
    const bool whole = group && group->count == scene_molecule(layout->scene)->size;
    if (group && group->malformed) {
        draw_heading(headings, layout->product, filled(HUE_BAD),
                     text_format(" #%" PRIu64 " malformed ", number).text);
        return;
    }
    struct text_line title = text_format("%s %" PRIu64 "%s", scene_words(layout->scene)->group,
                                         number, whole ? " ✓" : "  ");
    if (text_width(title.text) > layout->product.width)
        title = text_format("#%" PRIu64 "%s", number, whole ? " ✓" : "");
    draw_heading(headings, layout->product, whole ? bold(HUE_GOOD) : ink(HUE_MUTED), title.text);
}

static void draw_queue_headings(const struct reactor_layout *layout, const struct canvas *headings)
{
    const struct molecule *molecule = scene_molecule(layout->scene);
    const struct canvas queue = canvas_part(&layout->canvas, layout->queue);
    size_t waiting = 0;
    for (int element = 0; element < molecule->elements; element++)
        waiting += scene_atoms(layout->scene, element, PLACE_WAITING, NULL, 0);
    const bool hung = waiting && scene_status(layout->scene)->hung;
    const char *title = hung ? " stuck " : "waiting";
    canvas_text(headings, layout->queue.x + queue.width - text_width(title), 0,
                hung ? filled(HUE_BAD) : ink(HUE_MUTED), title);

    /* An empty lane says whose it is. */
    for (int element = 0; element < molecule->elements; element++) {
        const char *word = scene_words(layout->scene)->element[element];
        if (!scene_atoms(layout->scene, element, PLACE_WAITING, NULL, 0))
            canvas_print(&queue, larger(0, queue.width - text_width(word)), layout->lanes[element],
                         ink(HUE_MUTED), "%s", word);
    }
}

/* In place of the shared state: the strategy's objects mean nothing once no thread is left. */
static void draw_cancelled(const struct canvas *canvas, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    const uint64_t *cancelled = scene_status(scene)->cancelled;
    const int start = canvas_text(canvas, 1, 0, ink(HUE_MUTED), "shut down; cancelled:");
    int x = start;
    for (int element = 0; element < molecule->elements; element++)
        if (cancelled[element])
            x = canvas_print(canvas, x, 0, bold(theme_element_hue(element)), " %" PRIu64 " %s",
                             cancelled[element], molecule->symbol[element]);
    if (x == start)
        canvas_text(canvas, x, 0, ink(HUE_MUTED), " nobody");
}

void reactor_draw(const struct canvas *canvas, const struct frame *frame, struct motion *motion, struct actor picked)
{
    const struct scene *scene = frame->scene;
    const enum atom_size size = ATOM_SMALL;
    const int width = canvas->width, shared_state_height = shared_state_rows(scene, width);
    const int top = margin(size) + (canvas->height - reactor_rows(scene, width, size)) / 2;
    const struct canvas headings =
        canvas_part(canvas, (struct rect){ 0, top, width, HEADING_ROWS });
    const struct canvas floor = canvas_part(
        canvas, (struct rect){ 0, top + HEADING_ROWS, width, reactor_layout_rows(scene, size) });
    const struct canvas shared_state =
        canvas_part(canvas, (struct rect){ 0, canvas->height - shared_state_height, width,
                                           shared_state_height });
    struct reactor_layout layout = reactor_layout_plan(&floor, scene, motion, size);
    layout.picked = picked;
    if (is_shut_down(scene))
        draw_cancelled(&shared_state, scene);
    else
        shared_state_draw(&shared_state, scene);
    draw_queue_headings(&layout, &headings);
    draw_lanes(&layout, &headings);
    draw_chamber(&layout, &headings);
    draw_product_heading(&layout, &headings);
    reactor_draw_atoms(&layout);
}
