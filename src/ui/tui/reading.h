/* What must be read at a step: the cause of a broken rule, and each note. They are cut into pages
 * that fit the pane, and the keys that move the run turn these pages first. */
#ifndef UI_TUI_READING_H
#define UI_TUI_READING_H

#include "ui/scene/scene.h"
#include "ui/tui/draw/canvas.h"

/* The reader's place. It starts zeroed. */
struct reading {
    struct point size; /* of a page, as last drawn */
    uint64_t step;     /* at any other, the reader is on the first page */
    int page;
};

struct passage {
    const char *text; /* from the page's first row on; NULL if there is none */
    int rows;         /* on this page */
};

struct reading_page {
    struct passage alarm, note;
    int number, count; /* from 1; both are 0 if this step has nothing to read */
};

/* The cause of the first required rule to break, as a sentence; empty if none has. */
struct scene_text reading_alarm(const struct scene *scene);

/* The page on show. Its alarm points into `alarm`, which is reading_alarm()'s. */
struct reading_page reading_page(const struct reading *reading, const struct scene *scene,
                                 const struct scene_text *alarm);

bool reading_has_more(const struct reading *reading, const struct scene *scene);

/* False if there is no page that way. */
bool reading_turn(struct reading *reading, const struct scene *scene, bool forward);

/* How long the page on show takes to read, in microseconds; 0 if there is none. */
int64_t reading_time(const struct reading *reading, const struct scene *scene);

/* The same, for a text. */
int64_t reading_time_of(const char *text);

#endif
