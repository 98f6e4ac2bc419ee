/* How an atom looks: its element's colour and brackets, solid while its thread can run and
 * hollow while it sleeps; red if it is stuck in a hang. */
#ifndef UI_TUI_DRAW_ATOM_H
#define UI_TUI_DRAW_ATOM_H

#include "ui/scene/scene.h"
#include "ui/tui/draw/canvas.h"

enum atom_size {
    ATOM_TINY,  /* the symbol alone */
    ATOM_SMALL, /* (H1) */
    ATOM_BIG,   /* the same, in a block of three rows */
    ATOM_HUGE,  /* of five */
};

struct atom_look {
    enum atom_size size;
    bool malformed, picked;
};

/* Of the widest atom so far, so that rows and figures keep one pitch. */
int atom_width(const struct scene *scene, enum atom_size size);

int atom_height(enum atom_size size);

struct style atom_style(const struct scene *scene, struct actor actor);

/* Centred on `at`. An atom whose thread has returned has no brackets. */
void atom_draw(const struct canvas *canvas, struct point at, const struct scene *scene,
               struct actor actor, struct atom_look look);

/* An empty place for an atom of this element, or of any. */
void atom_draw_place(const struct canvas *canvas, struct point at, int element,
                     enum atom_size size);

/* Of `total` threads, the names of as many as fit before the right edge, then "+5".
 * Returns the column after. */
int atom_names(const struct canvas *canvas, struct point at, const struct scene *scene,
               const struct actor *actors, size_t given, size_t total);

/* A group's symbols in order of release, a dot for each still to come. Returns the column after. */
int atom_symbols(const struct canvas *canvas, struct point at, const struct molecule *molecule,
                 const struct group *group);

#endif
