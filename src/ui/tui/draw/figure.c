#include "ui/tui/draw/figure.h"

#include <string.h>

enum { LONGEST_CHAIN = 3 };

int figure_need(const struct molecule *molecule, int element)
{
    int most = 0;
    for (int i = 0; i < molecule->compositions; i++)
        most = larger(most, molecule->need[i][element]);
    return most;
}

static void add_bond(struct figure *figure, int from, int to, struct rect stroke, const char *glyph)
{
    figure->bonds[figure->bond_count++] = (struct figure_bond){ from, to, stroke, glyph };
}

/* In a formula such as H2O or CO2, the element that stands between the other two. */
static int hub_of(const struct molecule *molecule)
{
    if (molecule->compositions > 1 || molecule->size != 3 || molecule->elements != 2)
        return NO_ELEMENT;
    return molecule->need[0][0] == 1 ? 0 : 1;
}

static void label_sockets(struct figure *figure, const struct molecule *molecule)
{
    const int hub = hub_of(molecule);
    int socket = 0;
    for (int element = 0; element < molecule->elements; element++)
        for (int i = 0; i < molecule->need[0][element]; i++)
            figure->elements[socket++] = molecule->compositions > 1 ? NO_ELEMENT : element;
    for (socket = 0; socket < 3 && hub != NO_ELEMENT; socket++)
        figure->elements[socket] = socket == 1 ? hub : 1 - hub;
}

static bool plan_bent(struct figure *figure, struct rect area, struct point atom)
{
    /* The arms begin where the hub's bonds end. Rounded corners need a little more room. */
    const int reach = atom.x == 1 ? 2 : atom.x - 1;
    const int gap = atom.x == 1 ? 1 : 0;
    if (2 * reach + atom.x > area.width || 2 * atom.y + 1 > area.height)
        return false;
    const int x = area.x + area.width / 2, y = area.y + (area.height - 1) / 2;
    const int rise = atom.y / 2 + 1, left = x - atom.x / 2;
    figure->sockets[0] = (struct point){ x - reach, y - rise };
    figure->sockets[1] = (struct point){ x, y + rise };
    figure->sockets[2] = (struct point){ x + reach, y - rise };
    add_bond(figure, 0, 1, (struct rect){ left - gap, y, 1, 1 }, "╲");
    add_bond(figure, 1, 2, (struct rect){ left + atom.x - 1 + gap, y, 1, 1 }, "╱");
    return true;
}

/* A lattice, as square as will fit, with room for bonds if there is any. */
static bool plan_lattice(struct figure *figure, struct rect area, struct point atom, int gap)
{
    const int size = figure->size;
    const struct point pitch = { atom.x + gap, atom.y + gap };
    const int most_columns = (area.width + gap) / pitch.x,
              most_rows = smaller(size > LONGEST_CHAIN ? size : 1, (area.height + gap) / pitch.y);
    if (most_columns * most_rows < size || most_columns <= 0)
        return false;
    int rows = 1;
    while (size > LONGEST_CHAIN && rows * rows * 2 < size)
        rows++;
    rows = clamp(rows, (size + most_columns - 1) / most_columns, most_rows);
    const int columns = (size + rows - 1) / rows;
    rows = (size + columns - 1) / columns;

    const int left = area.x + (area.width - columns * pitch.x + gap) / 2;
    const int top = area.y + (area.height - rows * pitch.y + gap) / 2;
    for (int i = 0; i < size; i++) {
        const struct point corner = { left + i % columns * pitch.x, top + i / columns * pitch.y };
        const struct point at = { corner.x + atom.x / 2, corner.y + atom.y / 2 };
        figure->sockets[i] = at;
        if (gap && i % columns)
            add_bond(figure, i - 1, i, (struct rect){ at.x - pitch.x, at.y, pitch.x, 1 }, "─");
        if (gap && i >= columns)
            add_bond(figure, i - columns, i, (struct rect){ at.x, corner.y - 1, 1, 1 }, "│");
    }
    return true;
}

/* A member with no socket of its own element takes the last free one. */
static void assign_socket(struct figure *figure, int member, int element)
{
    int chosen = 0;
    for (int socket = 0; socket < figure->size; socket++) {
        if (figure->members[socket] >= 0)
            continue;
        chosen = socket;
        if (figure->elements[socket] == element || figure->elements[socket] == NO_ELEMENT)
            break;
    }
    figure->members[chosen] = member;
}

bool figure_plan(struct figure *figure, const struct molecule *molecule, const struct group *group,
                 struct rect area, struct point atom)
{
    figure->size = molecule->size;
    figure->bond_count = 0;
    label_sockets(figure, molecule);
    for (int socket = 0; socket < figure->size; socket++)
        figure->members[socket] = -1;
    for (int i = 0; group && i < group->count; i++)
        assign_socket(figure, i, (int)group->members[i].element);

    const int hub = hub_of(molecule);
    if (hub != NO_ELEMENT && strcmp(molecule->symbol[1 - hub], "H") == 0)
        return plan_bent(figure, area, atom);
    return plan_lattice(figure, area, atom, 1) || plan_lattice(figure, area, atom, 0);
}

void figure_draw(const struct canvas *canvas, const struct figure *figure, const bool *filled,
                 struct style style, enum atom_size size)
{
    for (int i = 0; i < figure->bond_count; i++) {
        const struct figure_bond *bond = &figure->bonds[i];
        if (filled[bond->from] && filled[bond->to])
            canvas_fill(canvas, bond->stroke, style, bond->glyph);
    }
    if (!figure->bond_count) /* packed so tight that brackets would run together */
        size = ATOM_TINY;
    for (int i = 0; i < figure->size; i++)
        if (!filled[i])
            atom_draw_place(canvas, figure->sockets[i], figure->elements[i], size);
}
