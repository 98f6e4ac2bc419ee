/* What must be read at a step: the cause of a broken rule, and each note. They are cut into pages
 * that fit the pane, and the keys that move the run turn these pages first. A question's
 * pages come before those of its answer, so to turn the page is to reveal it. */
#ifndef UI_TUI_READING_H
#define UI_TUI_READING_H

#include "ui/scene/scene.h"
#include "ui/tui/draw/canvas.h"

/* Where one of a step's notes begins, so that to turn a page does not lay them all out again. */
struct bookmark {
    struct point size;
    size_t note;      /* among scene_notes(); never the step's first, which may share a page */
    const char *text; /* that note's; NULL if there is no bookmark */
    int pages_before, pages;
};

/* The reader's place. It starts zeroed. */
struct reading {
    struct point size; /* of a page, as last drawn */
    uint64_t step;     /* at any other, the reader is on the first page */
    int page;
    struct bookmark bookmark;        /* near that page */
    const struct question *answered; /* the latest to be given an answer, or NULL */
    int chosen;                      /* that answer, from 1 */
};

struct passage {
    const char *text; /* from the page's first row on; NULL if there is none */
    int rows;         /* on this page */
};

struct reading_page {
    struct passage alarm, note;
    const struct question *question; /* that this page asks or answers, or NULL */
    int first_row, question_rows;    /* of it, on a page that asks; else 0 */
    int outcome_rows;                /* over the note, on the page that names the right choice */
    bool ends_question;              /* the next page has the answer */
    int number, count;               /* from 1; both are 0 if this step has nothing to read */
    struct bookmark bookmark;        /* of this page's note */
};

/* The cause of the first required rule to break, as a sentence; empty if none has. */
struct scene_text reading_alarm(const struct scene *scene);

/* The page on show. Its alarm points into `alarm`, which is reading_alarm()'s. */
struct reading_page reading_page(const struct reading *reading, const struct scene *scene,
                                 const struct scene_text *alarm);

/* The same, for a caller that needs no text of the alarm: that passage is left out. */
struct reading_page reading_place(const struct reading *reading, const struct scene *scene);

bool reading_has_more(const struct reading *reading, const struct scene *scene);

/* False if there is no page that way. */
bool reading_turn(struct reading *reading, const struct scene *scene, bool forward);

/* Turn to the answer of the question on show, which must have this choice. */
void reading_answer(struct reading *reading, const struct scene *scene, int chosen);

/* The reader's answer to a question, or 0. */
int reading_chosen(const struct reading *reading, const struct question *question);

/* If the reader is past a question of this step, turn back to it. */
void reading_ask_again(struct reading *reading, const struct scene *scene);

/* How long the page on show takes to read, in microseconds; 0 if there is none. */
int64_t reading_time(const struct reading *reading, const struct scene *scene);

/* The same, for a text. */
int64_t reading_time_of(const char *text);

#endif
