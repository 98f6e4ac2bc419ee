/* The reactor's fixtures: lanes, gates, the chamber, and their headings. */
#include <inttypes.h>

#include "tui/figure.h"
#include "tui/panes.h"
#include "tui/vessel.h"

enum { USUAL_ROWS = 7 };

/* Blank rows round the vessel, unless the shelf and the lanes need them. */
static int margin_rows(const struct scene *scene, int width, bool big)
{
    return big ? 2
               : larger(0, USUAL_ROWS - vessel_rows(scene, big) - shelf_rows(scene, width, big));
}

int reactor_rows(const struct scene *scene, int width, bool big)
{
    return vessel_rows(scene, big) + shelf_rows(scene, width, big) + margin_rows(scene, width, big);
}

static void draw_arrow(const struct vessel *vessel, int from, int to, int y)
{
    canvas_fill(&vessel->canvas, (struct rect){ from, y, to - from, 1 }, ink(HUE_MUTED), "─");
    canvas_text(&vessel->canvas, to, y, ink(HUE_MUTED), "▶");
}

static void draw_heading(const struct vessel *vessel, struct rect area, struct style style,
                         const char *text)
{
    const struct canvas part = canvas_part(&vessel->canvas, area);
    canvas_centre(&part, 0, style, text);
}

static int capacity(const struct vessel *vessel, const struct scene_part *gate)
{
    return larger(gate->size, figure_need(scene_molecule(vessel->scene), gate->element));
}

/* Places on offer are dots, if all of them fit. */
static bool shows_dots(const struct vessel *vessel, const struct scene_part *gate)
{
    const int room = vessel->gates.width - atom_width(vessel->scene, ATOM_TINY) - 4;
    return (gate->role == PART_GATE || gate->role == PART_TICKETS) && gate->value >= 0 &&
           capacity(vessel, gate) <= room / 2;
}

static void draw_gate(const struct vessel *vessel, int element, const struct scene_part *part)
{
    const struct molecule *molecule = scene_molecule(vessel->scene);
    const struct canvas gate = canvas_part(&vessel->canvas, vessel->gates);
    const struct style style = bold(theme_element_hue(element));
    const int x = atom_width(vessel->scene, ATOM_TINY) + 3, y = vessel->lanes[element];

    canvas_text(&gate, 2, y, style, molecule->symbol[element]);
    if (shows_dots(vessel, part))
        for (int i = 0; i < capacity(vessel, part); i++)
            canvas_text(&gate, x + 2 * i, y, i < part->value ? style : ink(HUE_MUTED),
                        i < part->value ? "●" : "○");
    else if (part->role == PART_QUEUE)
        canvas_print(&gate, x, y, style, "%d", part->value);
    else
        canvas_print(&gate, x, y, style, "%d/%d", part->value, figure_need(molecule, element));

    if (vessel->size == ATOM_BIG)
        canvas_box(&gate, (struct rect){ 0, y - 1, gate.width, 3 }, ink(style.hue));
    canvas_text(&gate, 0, y, ink(style.hue), "┤");
    canvas_text(&gate, gate.width - 1, y, ink(style.hue), "├");
}

static void draw_lanes(const struct vessel *vessel)
{
    const int start = vessel->queue.x + vessel->queue.width + 1, end = vessel->chamber.x - 2;
    const struct scene_part *any = NULL;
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
    }

    const struct rect above = { start, 0, end - start + 1, 1 };
    if (!any)
        return;
    draw_heading(vessel, above, ink(HUE_MUTED),
                 any->role == PART_GATE ? "gates" : vessel_part_family(any).text);
    if (any->role == PART_GATE)
        draw_heading(vessel, (struct rect){ start, vessel->gates.height - 1, above.width, 1 },
                     ink(HUE_MUTED), shows_dots(vessel, any) ? "● free permit" : "free permits");
}

static void draw_chamber(const struct vessel *vessel)
{
    const int barrier = vessel_barrier(vessel->scene);
    char title[48] = " admitted ";
    if (barrier != NO_PART) {
        const struct scene_part *part = scene_part(vessel->scene, barrier);
        snprintf(title, sizeof title, " barrier %d/%d ", part->value, part->size);
    }
    canvas_box(&vessel->canvas, vessel->chamber, ink(HUE_PLAIN));
    struct rect between_corners = vessel->chamber;
    between_corners.x++;
    between_corners.width -= 2;
    draw_heading(vessel, between_corners, barrier == NO_PART ? ink(HUE_MUTED) : bold(HUE_PLAIN),
                 title);
    draw_arrow(vessel, vessel->chamber.x + vessel->chamber.width + 1, vessel->product.x - 1,
               vessel->chamber.height / 2);
}

static void draw_product_heading(const struct vessel *vessel)
{
    const struct validator *validator = scene_validator(vessel->scene);
    const uint64_t number = validator_group_count(validator);
    const struct group *group = number ? validator_group(validator, number) : NULL;
    const bool whole = group && group->count == scene_molecule(vessel->scene)->size;
    struct text_line title;
    if (group && group->malformed) {
        snprintf(title.text, sizeof title.text, " #%" PRIu64 " malformed ", number);
        draw_heading(vessel, vessel->product, filled(HUE_BAD), title.text);
        return;
    }
    snprintf(title.text, sizeof title.text, "%s %" PRIu64 "%s", scene_words(vessel->scene)->group,
             group ? number : 1, whole ? " ✓" : "  ");
    if (text_width(title.text) > vessel->product.width)
        snprintf(title.text, sizeof title.text, "#%" PRIu64 "%s", group ? number : 1,
                 whole ? " ✓" : "");
    draw_heading(vessel, vessel->product, whole ? bold(HUE_GOOD) : ink(HUE_MUTED), title.text);
}

static void draw_queue_headings(const struct vessel *vessel, const struct frame *frame)
{
    const struct molecule *molecule = scene_molecule(vessel->scene);
    const struct canvas queue = canvas_part(&vessel->canvas, vessel->queue);
    const int bottom = queue.height - 1;
    canvas_text(&queue, queue.width - text_width("waiting"), 0, ink(HUE_MUTED), "waiting");

    /* An empty lane says whose it is. */
    for (int element = 0; element < molecule->elements; element++) {
        const char *word = scene_words(vessel->scene)->element[element];
        if (!scene_atoms(vessel->scene, element, PLACE_WAITING, NULL, 0))
            canvas_print(&queue, larger(0, queue.width - text_width(word)), vessel->lanes[element],
                         ink(HUE_MUTED), "%s", word);
    }

    int x = frame->upcoming_count ? canvas_text(&queue, 0, bottom, ink(HUE_MUTED), "next:") : 0;
    for (size_t i = 0; i < frame->upcoming_count && x < queue.width; i++)
        x = canvas_print(&queue, x, bottom, bold(theme_element_hue(frame->upcoming[i])), " %s",
                         molecule->symbol[frame->upcoming[i]]);
}

void reactor_draw(const struct canvas *canvas, const struct frame *frame, struct view *view,
                  bool big)
{
    const struct canvas floor =
        canvas_inset(canvas, 0, margin_rows(frame->scene, canvas->width, big) > 0);
    const struct vessel vessel = vessel_plan(&floor, frame->scene, view, big);
    const int shelf_height = shelf_rows(frame->scene, canvas->width, big);
    const struct canvas shelf = canvas_part(
        canvas, (struct rect){ 0, canvas->height - shelf_height, canvas->width, shelf_height });
    shelf_draw(&shelf, frame->scene);
    draw_queue_headings(&vessel, frame);
    draw_lanes(&vessel);
    draw_chamber(&vessel);
    draw_product_heading(&vessel);
    vessel_draw_atoms(&vessel);
}
