/* Threads named in a line of text: in the element's colour, filled while the thread can run. */
#ifndef UI_TUI_DRAW_ATOM_H
#define UI_TUI_DRAW_ATOM_H

#include "ui/scene/scene.h"
#include "ui/tui/draw/canvas.h"

struct style atom_style(const struct scene *scene, struct actor actor);

/* A group's symbols in order of release, a dot for each still to come. Returns the column after. */
int atom_symbols(const struct canvas *canvas, struct point at, const struct molecule *molecule,
                 const struct group *group);

#endif
