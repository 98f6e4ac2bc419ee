/* The reactor's fixtures: lanes, gates, the chamber, and their headings. */
#include <inttypes.h>

#include "ui/tui/draw/figure.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/reactor_layout.h"

enum { HEADING_ROWS = 1, THREADS_ASKED = 4 };

/* Large atoms get a blank row above the headings, and another above the shelf. */
static int margin(enum atom_size size)
{
    return size >= ATOM_BIG;
}

int reactor_rows(const struct scene *scene, int width, enum atom_size size)
{
    return HEADING_ROWS + vessel_rows(scene, size) + shelf_rows(scene, width) + 2 * margin(size);
}

static void draw_arrow(const struct vessel *vessel, int from, int to, int y)
{
    canvas_fill(&vessel->canvas, (struct rect){ from, y, to - from, 1 }, ink(HUE_MUTED), "─");
    canvas_text(&vessel->canvas, to, y, ink(HUE_MUTED), "▶");
}

/* Centred over a fixture, on the row above the vessel. */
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

static void draw_gate(const struct vessel *vessel, int element, const struct scene_part *part)
{
    const struct molecule *molecule = scene_molecule(vessel->scene);
    const struct canvas gate = canvas_part(&vessel->canvas, vessel->gates);
    const struct style style = bold(theme_element_hue(element));
    const int x = atom_width(vessel->scene, ATOM_TINY) + 3, y = vessel->lanes[element];
    const int dots = vessel_dots(vessel->scene, vessel->canvas.width, part);

    canvas_text(&gate, 2, y, style, molecule->symbol[element]);
    if (is_shut_down(vessel->scene))
        canvas_text(&gate, x, y, ink(HUE_MUTED), "off");
    else if (dots)
        for (int i = 0; i < dots; i++)
            canvas_text(&gate, x + 2 * i, y, i < part->value ? style : ink(HUE_MUTED),
                        i < part->value ? "●" : "○");
    else if (part->role == PART_QUEUE)
        canvas_print(&gate, x, y, style, "%d", part->value);
    else
        canvas_print(&gate, x, y, style, "%d/%d", part->value, figure_need(molecule, element));

    if (vessel->size >= ATOM_BIG)
        canvas_box(&gate, (struct rect){ 0, y - 1, gate.width, 3 }, ink(style.hue));
    canvas_text(&gate, 0, y, ink(style.hue), "┤");
    canvas_text(&gate, gate.width - 1, y, ink(style.hue), "├");
}

static void draw_lanes(const struct vessel *vessel, const struct canvas *headings)
{
    const int start = vessel->queue.x + vessel->queue.width + 1, end = vessel->chamber.x - 2;
    const struct scene_part *any = NULL;
    bool dots = true;
    for (int element = 0; element < scene_molecule(vessel->scene)->elements; element++) {
        const int gate = vessel_gate(vessel->scene, element), y = vessel->lanes[element];
        if (gate == NO_PART) {
            draw_arrow(vessel, start, end, y);
            continue;
        }
        any = scene_part(vessel->scene, gate);
        draw_arrow(vessel, start, vessel->gates.x - 2, y);
        draw_arrow(vessel, vessel->gates.x + vessel->gates.width + 1, end, y);
        draw_gate(vessel, element, any);
        dots = dots && vessel_dots(vessel->scene, vessel->canvas.width, any);
    }

    if (!any)
        return;
    const struct text_line family = vessel_part_family(any);
    const char *title = any->role == PART_QUEUE ? "queued" : family.text;
    if (any->role == PART_GATE)
        title = dots ? "gates" : "free permits";
    draw_heading(headings, (struct rect){ start, 0, end - start + 1, 1 }, ink(HUE_MUTED), title);
}

/* The strategy's own threads work the chamber, so they sit in its floor. */
static void draw_started(const struct vessel *vessel)
{
    struct actor threads[THREADS_ASKED];
    const size_t count = scene_started(vessel->scene, threads, THREADS_ASKED);
    if (!count)
        return;
    const struct rect chamber = vessel->chamber;
    const struct canvas floor = canvas_part(
        &vessel->canvas, (struct rect){ chamber.x + 1, chamber.height - 1, chamber.width - 2, 1 });
    if (count > 1) {
        atom_names(&floor, (struct point){ 1, 0 }, vessel->scene, threads, THREADS_ASKED, count);
        return;
    }
    char text[sizeof(struct actor_name) + 16];
    snprintf(text, sizeof text, " %s %s ",
             actor_name(scene_molecule(vessel->scene), threads[0]).text,
             scene_thread(vessel->scene, threads[0])->asleep ? "asleep" : "awake");
    canvas_centre(&floor, 0, atom_style(vessel->scene, threads[0]), text);
}

static void draw_chamber(const struct vessel *vessel, const struct canvas *headings)
{
    const int barrier = vessel_barrier(vessel->scene);
    char title[48] = "admitted";
    if (barrier != NO_PART) {
        const struct scene_part *part = scene_part(vessel->scene, barrier);
        snprintf(title, sizeof title, "barrier %d/%d", part->value, part->size);
    }
    draw_heading(headings, vessel->chamber, barrier == NO_PART ? ink(HUE_MUTED) : bold(HUE_PLAIN),
                 title);
    canvas_box(&vessel->canvas, vessel->chamber, ink(HUE_PLAIN));
    draw_started(vessel);
    draw_arrow(vessel, vessel->chamber.x + vessel->chamber.width + 1, vessel->product.x - 1,
               vessel->chamber.height / 2);
}

static void draw_product_heading(const struct vessel *vessel, const struct canvas *headings)
{
    const struct validator *validator = scene_validator(vessel->scene);
    const uint64_t number = validator_group_count(validator);
    const struct group *group = number ? validator_group(validator, number) : NULL;
    const bool whole = group && group->count == scene_molecule(vessel->scene)->size;
    struct text_line title;
    if (group && group->malformed) {
        snprintf(title.text, sizeof title.text, " #%" PRIu64 " malformed ", number);
        draw_heading(headings, vessel->product, filled(HUE_BAD), title.text);
        return;
    }
    snprintf(title.text, sizeof title.text, "%s %" PRIu64 "%s", scene_words(vessel->scene)->group,
             group ? number : 1, whole ? " ✓" : "  ");
    if (text_width(title.text) > vessel->product.width)
        snprintf(title.text, sizeof title.text, "#%" PRIu64 "%s", group ? number : 1,
                 whole ? " ✓" : "");
    draw_heading(headings, vessel->product, whole ? bold(HUE_GOOD) : ink(HUE_MUTED), title.text);
}

static void draw_queue_headings(const struct vessel *vessel, const struct canvas *headings)
{
    const struct molecule *molecule = scene_molecule(vessel->scene);
    const struct canvas queue = canvas_part(&vessel->canvas, vessel->queue);
    size_t waiting = 0;
    for (int element = 0; element < molecule->elements; element++)
        waiting += scene_atoms(vessel->scene, element, PLACE_WAITING, NULL, 0);
    const bool hung = waiting && scene_status(vessel->scene)->hung;
    const char *title = hung ? " stuck " : "waiting";
    canvas_text(headings, vessel->queue.x + queue.width - text_width(title), 0,
                hung ? filled(HUE_BAD) : ink(HUE_MUTED), title);

    /* An empty lane says whose it is. */
    for (int element = 0; element < molecule->elements; element++) {
        const char *word = scene_words(vessel->scene)->element[element];
        if (!scene_atoms(vessel->scene, element, PLACE_WAITING, NULL, 0))
            canvas_print(&queue, larger(0, queue.width - text_width(word)), vessel->lanes[element],
                         ink(HUE_MUTED), "%s", word);
    }
}

/* In place of the shelf: the strategy's objects mean nothing once no thread is left. */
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

void reactor_draw(const struct canvas *canvas, const struct frame *frame, struct view *view,
                  enum atom_size size)
{
    const struct scene *scene = frame->scene;
    const int width = canvas->width, shelf_height = shelf_rows(scene, width);
    const int top = margin(size) + (canvas->height - reactor_rows(scene, width, size)) / 2;
    const struct canvas headings =
        canvas_part(canvas, (struct rect){ 0, top, width, HEADING_ROWS });
    const struct canvas floor = canvas_part(
        canvas, (struct rect){ 0, top + HEADING_ROWS, width, vessel_rows(scene, size) });
    const struct canvas shelf =
        canvas_part(canvas, (struct rect){ 0, canvas->height - shelf_height, width, shelf_height });
    const struct vessel vessel = vessel_plan(&floor, scene, view, size);
    if (is_shut_down(scene))
        draw_cancelled(&shelf, scene);
    else
        shelf_draw(&shelf, scene);
    draw_queue_headings(&vessel, &headings);
    draw_lanes(&vessel, &headings);
    draw_chamber(&vessel, &headings);
    draw_product_heading(&vessel, &headings);
    vessel_draw_atoms(&vessel);
}
