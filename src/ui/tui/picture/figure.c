/* Where the members of a group sit. Bonds are drawn only for molecules whose structure is known;
 * a formula alone does not give it, so any other group is a cluster or sits in a vehicle. */
#include "ui/tui/picture/drawing.h"

/* Whether the formula is so many of two elements, in either order. */
static bool is_formula(const struct molecule *molecule, const char *hub, int hubs, const char *arm,
                       int arms)
{
    const int centre = molecule_element(molecule, hub), outer = molecule_element(molecule, arm);
    return molecule->compositions == 1 && molecule->elements == 2 && centre >= 0 && outer >= 0 &&
           molecule->need[0][centre] == hubs && molecule->need[0][outer] == arms;
}

static void seat(struct figure *figure, int index, int element, int x, int y, struct point token)
{
    figure->seats[index] = (struct rect){ x, y, token.x, token.y };
    figure->elements[index] = element;
    figure->extent.x = larger(figure->extent.x, x + token.x);
    figure->extent.y = larger(figure->extent.y, y + token.y);
}

static void bond(struct figure *figure, int from, int to, struct rect stroke, const char *glyph)
{
    figure->bonds[figure->bond_count++] = (struct figure_bond){ from, to, stroke, glyph };
}

/* Between neighbours in a row or a column. */
static void bond_straight(struct figure *figure, int from, int to, const char *across)
{
    const struct rect a = figure->seats[from], b = figure->seats[to];
    if (a.y == b.y)
        bond(figure, from, to,
             (struct rect){ a.x + a.width, a.y + a.height / 2, b.x - a.x - a.width, 1 }, across);
    else
        bond(figure, from, to, (struct rect){ a.x + (a.width - 1) / 2, a.y + a.height, 1, 1 }, "│");
}

static void plan_water(struct figure *figure, const struct molecule *molecule, struct point token)
{
    const int hydrogen = molecule_element(molecule, "H"), gap = token.x >= 10 ? 4 : 2;
    const int middle = (token.x + gap) / 2;
    seat(figure, 0, hydrogen, 0, 0, token);
    seat(figure, 1, 1 - hydrogen, middle, token.y + 1, token);
    seat(figure, 2, hydrogen, token.x + gap, 0, token);
    bond(figure, 0, 1, (struct rect){ middle, token.y, 1, 1 }, "╲");
    bond(figure, 1, 2, (struct rect){ middle + token.x - 1, token.y, 1, 1 }, "╱");
}

static void plan_carbon_dioxide(struct figure *figure, const struct molecule *molecule,
                                struct point token)
{
    const int oxygen = molecule_element(molecule, "O"), gap = token.x >= 10 ? 3 : 1;
    for (int i = 0; i < 3; i++)
        seat(figure, i, i == 1 ? 1 - oxygen : oxygen, i * (token.x + gap), 0, token);
    bond_straight(figure, 0, 1, "═");
    bond_straight(figure, 1, 2, "═");
}

static void plan_ethane(struct figure *figure, const struct molecule *molecule, struct point token)
{
    static const struct point places[] = { { 1, 1 }, { 2, 1 }, { 0, 1 }, { 1, 0 },
                                           { 1, 2 }, { 2, 0 }, { 2, 2 }, { 3, 1 } };
    static const int pairs[][2] = { { 0, 1 }, { 2, 0 }, { 3, 0 }, { 0, 4 },
                                    { 5, 1 }, { 1, 6 }, { 1, 7 } };
    const int carbon = molecule_element(molecule, "C");
    for (int i = 0; i < 8; i++)
        seat(figure, i, i < 2 ? carbon : 1 - carbon, places[i].x * (token.x + 1),
             places[i].y * (token.y + 1), token);
    for (int i = 0; i < 7; i++)
        bond_straight(figure, pairs[i][0], pairs[i][1], "─");
}

/* About as wide as it is tall, or wider if the rows are few. */
static void plan_cluster(struct figure *figure, const struct molecule *molecule, struct point token,
                         int most_rows)
{
    const struct rect margins = vehicle_margins(figure->vehicle);
    const int size = molecule->size, pitch = token.x + (token.x > SYMBOL_SIZE - 1);
    int rows = 1;
    while ((rows + 1) * token.y <= most_rows - margins.height &&
           2 * rows * rows * token.y < size * pitch && rows < (figure->vehicle ? 2 : size - 1))
        rows++;
    const int columns = (size + rows - 1) / rows;
    const int row_pitch = token_row_pitch(token, rows, most_rows - margins.height);
    int element = 0, used = 0;
    for (int i = 0; i < size; i++, used++) {
        for (; used == molecule->need[0][element]; used = 0)
            element++;
        const int in_row = smaller(columns, size - i / columns * columns);
        seat(figure, i, molecule->compositions > 1 ? NO_ELEMENT : element,
             margins.x + (columns - in_row) * pitch / 2 + i % columns * pitch,
             margins.y + i / columns * row_pitch, token);
    }
    figure->extent.x += margins.width - margins.x;
    figure->extent.y += margins.height - margins.y;
}

bool figure_plan(struct figure *figure, const struct scene *scene, struct point token, int rows)
{
    const struct molecule *molecule = scene_molecule(scene);
    figure->extent = (struct point){ 0, 0 };
    figure->bond_count = 0;
    figure->vehicle = vehicle_of(scene);
    const bool chemical = !figure->vehicle && !scene_has_own_word(scene, 0);
    if (chemical && is_formula(molecule, "O", 1, "H", 2))
        plan_water(figure, molecule, token);
    else if (chemical && is_formula(molecule, "C", 1, "O", 2))
        plan_carbon_dioxide(figure, molecule, token);
    else if (chemical && is_formula(molecule, "C", 2, "H", 6) && rows >= 5)
        plan_ethane(figure, molecule, token);
    else
        plan_cluster(figure, molecule, token, rows);
    return figure->extent.y <= rows;
}
