/* A question and its choices as rows of text, and the words that go over its reason. */
#ifndef UI_TUI_DRAW_QUESTION_H
#define UI_TUI_DRAW_QUESTION_H

#include "model/scenario/question.h"
#include "ui/tui/draw/canvas.h"

/* On pages of this size, which it may overflow. */
int question_rows(const struct question *question, struct point page);

/* Its rows from `first` on, as many as the canvas holds. A click on a choice presses its digit. */
void question_draw(const struct canvas *canvas, const struct question *question, struct point page,
                   int first);

/* Names the right choice. `chosen` is the reader's, or 0 if the answer was only revealed. */
struct text_line question_outcome(const struct question *question, int chosen);

/* The most that question_outcome() takes, whatever was chosen; 0 for an open question. */
int question_outcome_rows(const struct question *question, int width);

#endif
