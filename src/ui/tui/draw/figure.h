/* The shape of a group: where each member sits, and the bonds between them. */
#ifndef UI_TUI_DRAW_FIGURE_H
#define UI_TUI_DRAW_FIGURE_H

#include "model/rules/validator.h"
#include "ui/tui/draw/atom.h"

struct figure_bond {
    int from, to; /* sockets */
    struct rect stroke;
    const char *glyph;
};

struct figure {
    int size;
    struct point sockets[MAX_GROUP_SIZE]; /* centres */
    int elements[MAX_GROUP_SIZE];         /* what each socket is for, or NO_ELEMENT for any */
    int members[MAX_GROUP_SIZE];          /* the index of the member in each socket, or -1 */
    struct figure_bond bonds[2 * MAX_GROUP_SIZE];
    int bond_count;
};

/* Centre a figure in `area`, for atoms of `atom` columns and rows, and place the members of `group`
 * (which may be NULL). False if it does not fit. */
bool figure_plan(struct figure *figure, const struct molecule *molecule, const struct group *group,
                 struct rect area, struct point atom);

/* The bonds between the sockets that are `filled`, and an empty place in each of the others. */
void figure_draw(const struct canvas *canvas, const struct figure *figure, const bool *filled,
                 struct style style, enum atom_size size);

/* The most atoms of an element that any allowed group has. */
int figure_need(const struct molecule *molecule, int element);

#endif
