#include "ui/tui/panes/reactor_layout.h"

#include <string.h>

#include "ui/tui/draw/figure.h"

enum { WIDE = 110 };

int reactor_gate(const struct scene *scene, int element)
{
    static const enum part_role by_preference[] = { PART_GATE, PART_TICKETS, PART_INSIDE,
                                                    PART_QUEUE };
    for (size_t i = 0; i < sizeof by_preference / sizeof *by_preference; i++) {
        for (int index = 0; index < scene_part_count(scene); index++) {
            const struct scene_part *part = scene_part(scene, index);
            if (part && part->element == element && part->role == by_preference[i])
                return index;
        }
    }
    return NO_PART;
}

int reactor_barrier(const struct scene *scene)
{
    for (int index = 0; index < scene_part_count(scene); index++) {
        const struct scene_part *part = scene_part(scene, index);
        if (part && part->role == PART_BARRIER && part->element == NO_ELEMENT)
            return index;
    }
    return NO_PART;
}

struct text_line reactor_part_family(const struct scene_part *part)
{
    return text_format("%.*s", (int)strcspn(part->name, "["), part->name);
}

static int lane_pitch(int elements, enum atom_size size)
{
    if (size == ATOM_HUGE)
        return atom_height(size) + 3;
    return atom_height(size) + (elements <= (size == ATOM_BIG ? 3 : 2));
}

int reactor_layout_rows(const struct scene *scene, enum atom_size size)
{
    const int elements = larger(scene_molecule(scene)->elements, 2);
    return (elements - 1) * lane_pitch(elements, size) + atom_height(size) + 2;
}

static int fullest_lane(const struct molecule *molecule)
{
    int most = 2;
    for (int element = 0; element < molecule->elements; element++)
        most = larger(most, figure_need(molecule, element));
    return most;
}

/* Wide enough for a full lane of names such as "(P12)", if that leaves the others their room. */
static int chamber_width(const struct scene *scene, int room)
{
    const int named = fullest_lane(scene_molecule(scene)) * (atom_width(scene, ATOM_TINY) + 4) + 2;
    const int usual = clamp(room * 3 / 10, 16, 44);
    return (named <= room * 9 / 20 ? larger(named + 1, usual) : usual) / 2 * 2;
}

/* "┤ H ● ○ ├", or "┤ H 12/12 ├". */
static int gate_width(const struct scene *scene, int width)
{
    const int most = fullest_lane(scene_molecule(scene));
    return atom_width(scene, ATOM_TINY) + 4 + 2 * smaller(most, width < WIDE ? 3 : 12);
}

int reactor_dots(const struct scene *scene, int width, const struct scene_part *gate)
{
    if ((gate->role != PART_GATE && gate->role != PART_TICKETS) || gate->value < 0)
        return 0;
    const int room = gate_width(scene, width) - atom_width(scene, ATOM_TINY) - 4;
    const int dots = larger(gate->size, figure_need(scene_molecule(scene), gate->element));
    return dots <= room / 2 ? dots : 0;
}

struct reactor_layout reactor_layout_plan(const struct canvas *canvas, const struct scene *scene,
                                          struct motion *motion, enum atom_size size)
{
    struct reactor_layout layout = { *canvas, scene, motion, .size = size };
    const int elements = scene_molecule(scene)->elements;
    const int rows = reactor_layout_rows(scene, size), pitch = lane_pitch(elements, size);
    layout.captioned = pitch > atom_height(size);
    for (int element = 0; element < elements; element++)
        layout.lanes[element] = (rows - 1 - (elements - 1) * pitch) / 2 + element * pitch;

    const int gates = gate_width(scene, canvas->width);
    const int room = canvas->width - 2 - gates - 3 * ARROW_WIDTH;
    const int chamber = chamber_width(scene, room), product = clamp(room / 3, 14, 44);
    layout.queue = (struct rect){ 1, 0, room - chamber - product + 1, rows };
    layout.gates = (struct rect){ 1 + layout.queue.width + ARROW_WIDTH, 0, gates, rows };
    layout.chamber = (struct rect){ layout.gates.x + gates + ARROW_WIDTH, 0, chamber, rows };
    layout.product =
        (struct rect){ layout.chamber.x + chamber + ARROW_WIDTH - 1, 0, product, rows };
    return layout;
}
