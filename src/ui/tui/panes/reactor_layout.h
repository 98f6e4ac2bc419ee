/* The reactor's floor plan. Each element has a lane, which runs from its queue through its gate
 * into the chamber; an atom that bonds leaves the chamber for the figure. */
#ifndef UI_TUI_PANES_REACTOR_LAYOUT_H
#define UI_TUI_PANES_REACTOR_LAYOUT_H

#include "ui/tui/draw/atom.h"
#include "ui/tui/view.h"

enum { ARROW_WIDTH = 4 };

struct reactor_layout {
    struct canvas canvas;
    const struct scene *scene;
    struct motion *motion;
    struct actor picked;
    enum atom_size size;
    int lanes[MAX_ELEMENTS]; /* rows */
    bool captioned;          /* there is a free row under each queue */
    /* All of one height, whose first and last rows hold no lane. */
    struct rect queue, gates, chamber, product;
};

int reactor_layout_rows(const struct scene *scene, enum atom_size size);
struct reactor_layout reactor_layout_plan(const struct canvas *canvas, const struct scene *scene,
                                          struct motion *motion, enum atom_size size);

/* The part that stands in an element's lane, and the barrier that the chamber is; or NO_PART. */
int reactor_gate(const struct scene *scene, int element);
int reactor_barrier(const struct scene *scene);

/* How many dots stand for a gate's places in a reactor this wide; 0 if it shows a number. */
int reactor_dots(const struct scene *scene, int width, const struct scene_part *gate);

/* "gate" of "gate[H]". */
struct text_line reactor_part_family(const struct scene_part *part);

/* Draw every atom on its way to where the scene has it, and the figure that they bond into. */
void reactor_draw_atoms(const struct reactor_layout *layout);

#endif
