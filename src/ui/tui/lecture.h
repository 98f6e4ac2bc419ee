/* Moving through a course: from note to note, from lesson to lesson, and ticking them off. */
#ifndef UI_TUI_LECTURE_H
#define UI_TUI_LECTURE_H

#include "ui/tui/app.h"

/* The lesson on show, or NO_LESSON. */
int lecture_lesson(const struct app *app);

/* The bundled challenges are numbered apart from the lessons. */
struct lesson_place lecture_place(const struct app *app, int lesson);

/* Seen to its end or, if it is a challenge, won. */
bool lecture_finished(const struct app *app, int lesson);

/* On failure the run on show stays. */
bool lecture_open(struct app *app, int lesson, struct error *error);

/* The next or previous lesson that opens. From outside the course, the first unfinished one. */
bool lecture_turn(struct app *app, bool forward, struct error *error);

/* The next or previous note; past either end of the lesson, its neighbour. */
bool lecture_page(struct app *app, bool forward, struct error *error);

/* Whether a lesson is on show, and Page Down has more of its notes to bring. */
bool lecture_has_notes_ahead(const struct app *app);

/* Whether the run is a lesson of the course, and has come to its end. */
bool lecture_is_over(const struct app *app);

/* Tick the lesson on show if it has reached its end. Cheap enough for every frame. */
void lecture_record(struct app *app);

#endif
