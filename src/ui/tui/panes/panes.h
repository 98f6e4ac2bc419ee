/* Each pane fills the canvas that it is given, which lies inside its border. */
#ifndef UI_TUI_PANES_PANES_H
#define UI_TUI_PANES_PANES_H

#include "ui/tui/draw/atom.h"
#include "ui/tui/view.h"

enum { CODE_COLUMNS = 38, CODE_GUTTER = 11, VALIDATOR_LEAST_ROWS = 4 };

/* A scenario with no name goes by its arrivals: "Arrivals HHO ×100 O". */
struct text_line header_title(const struct scenario *scenario);
void header_draw(const struct canvas *canvas, const struct frame *frame);
void key_bar_draw(const struct canvas *canvas, const struct frame *frame, const struct view *view);

/* Its cost depends on its size, and not on the run's length or its queue. */
void timeline_draw(const struct canvas *canvas, const struct frame *frame, struct actor picked);

/* Drawn over the pane's top border. */
void timeline_draw_legend(const struct canvas *edge, const struct timeline *timeline);

/* Of its widest line, and at least CODE_COLUMNS. */
int code_columns(const char *source);
void code_draw(const struct canvas *canvas, const struct frame *frame, struct view *view);

/* The line of the thread that the pane follows, or else its first. */
int code_line_on_show(const struct frame *frame, const struct view *view);

/* A source with no run: the lines after the first `top`, numbered. `faulty` may be 0. */
void code_draw_listing(const struct canvas *canvas, const struct session_source *source, int top,
                       int faulty);

/* The rows that it needs for this scenario, at any step. */
int validator_rows(const struct frame *frame);
void validator_draw(const struct canvas *canvas, const struct frame *frame);

/* Every rule, with its name and meaning. `top` is how far they are scrolled, and is kept in range.
 */
void validator_draw_enlarged(const struct canvas *canvas, const struct frame *frame, int *top);

/* A line's sentence. A rule's name is left to the enlarged Validator, which defines it. */
const char *narration_words(const struct scene_line *line);

/* Whether it is a warning about one of these rules. */
bool narration_skips(const struct scene_line *line, rule_set unremarked);

void narration_draw(const struct canvas *canvas, const struct frame *frame, struct view *view);

/* Drawn over the narration's borders: the step's number above, and the key that goes on below. */
void narration_draw_step(const struct canvas *edge, const struct frame *frame);
void narration_draw_cue(const struct canvas *edge, const struct frame *frame,
                        const struct view *view);

/* For a frame that has a board. The groups so far go over the list's top border. */
void moves_draw(const struct canvas *canvas, const struct frame *frame);
void moves_draw_groups(const struct canvas *edge, const struct frame *frame);

/* In the narration's place, and over its borders. */
void goal_draw(const struct canvas *canvas, const struct frame *frame, struct view *view);
void goal_draw_edges(const struct canvas *top, const struct canvas *bottom,
                     const struct frame *frame);

#endif
