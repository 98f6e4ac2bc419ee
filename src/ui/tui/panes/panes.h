/* Each pane fills the canvas that it is given, which lies inside its border. */
#ifndef UI_TUI_PANES_PANES_H
#define UI_TUI_PANES_PANES_H

#include "ui/tui/draw/atom.h"
#include "ui/tui/view.h"

enum { CODE_COLUMNS = 38, CODE_GUTTER = 9 };

void header_draw(const struct canvas *canvas, const struct frame *frame);
void key_bar_draw(const struct canvas *canvas, const struct frame *frame);

int reactor_rows(const struct scene *scene, int width, enum atom_size size);
void reactor_draw(const struct canvas *canvas, const struct frame *frame, struct motion *motion, struct actor picked);

/* Drawn over the reactor's top border. */
void legend_draw(const struct canvas *canvas, const struct frame *frame);

/* The reactor's lower edge: the shared state that is neither a gate nor the chamber. */
int shared_state_rows(const struct scene *scene, int width);
void shared_state_draw(const struct canvas *canvas, const struct scene *scene);

void finished_draw(const struct canvas *canvas, const struct scene *scene);

/* Its cost depends on its size, and not on the run's length or its queue. */
void timeline_draw(const struct canvas *canvas, const struct frame *frame, struct actor picked);

/* Drawn over the pane's top border. */
void timeline_draw_legend(const struct canvas *edge, const struct timeline *timeline);

int code_rows(const char *source);

/* Of its widest line, and at least CODE_COLUMNS. */
int code_columns(const char *source);
void code_draw(const struct canvas *canvas, const struct frame *frame, struct view *view);

void validator_draw(const struct canvas *canvas, const struct scene *scene);

/* The rows that the note and the other banners need above the narration. */
int narration_banner_rows(const struct frame *frame, const struct view *view, int width);
void narration_draw(const struct canvas *canvas, const struct frame *frame,
                    const struct view *view);

#endif
