/* A clipped rectangle of a curses window. All text is UTF-8 and is measured in cells; an ASCII
 * theme replaces it cell for cell, so a layout never depends on the theme. */
#ifndef UI_TUI_DRAW_CANVAS_H
#define UI_TUI_DRAW_CANVAS_H

#include "model/events/actor.h"
#include "ui/tui/draw/theme.h"

struct point {
    int x, y;
};

struct rect {
    int x, y, width, height;
};

enum { MOST_TARGETS = 512 };

/* What a part of the screen means to the mouse. */
enum target_kind {
    TARGET_KEY,    /* a click presses the key `value` */
    TARGET_THREAD, /* a click picks `thread` */
    TARGET_PANE,   /* the wheel scrolls the pane `value` */
    TARGET_TITLE,  /* a click enlarges the pane `value`, or restores it */
    TARGET_PANEL,  /* it covers whatever was drawn before */
    TARGET_ITEM,   /* a click chooses the open panel's item `value` */
    TARGET_SLIDER, /* a click sets the open panel's item `value` to the column within it */
};

struct target {
    enum target_kind kind;
    int value;
    struct actor thread;
    struct rect rect; /* in the window; canvas_target() sets it */
};

/* Those of one frame, in the order drawn. */
struct targets {
    struct target items[MOST_TARGETS];
    int count;
};

struct canvas {
    WINDOW *window;
    const struct theme *theme;
    int left, top; /* in the window */
    int width, height;
    struct targets *targets; /* NULL unless the frame is drawn to find what the mouse is on */
};

/* One line of wrapped text. */
struct text_line {
    char text[1024];
};

struct canvas canvas_of(WINDOW *window, const struct theme *theme);
struct canvas canvas_part(const struct canvas *canvas, struct rect rect);
struct canvas canvas_inset(const struct canvas *canvas, int columns, int rows);

/* Record what the visible part of a rectangle means to the mouse. */
void canvas_target(const struct canvas *canvas, struct rect rect, struct target target);

/* Each returns the column after its text. canvas_text() cuts at the edge, and canvas_print()
 * shows an ellipsis there. */
int canvas_text(const struct canvas *canvas, int x, int y, struct style style, const char *text);
int canvas_print(const struct canvas *canvas, int x, int y, struct style style, const char *format,
                 ...) __attribute__((format(printf, 5, 6)));

void canvas_centre(const struct canvas *canvas, int y, struct style style, const char *text);
void canvas_fill(const struct canvas *canvas, struct rect rect, struct style style,
                 const char *glyph);
void canvas_clear(const struct canvas *canvas, struct style style);

/* Blank a rectangle of text, and the whole of any wide character that its sides would cut. */
void canvas_cover(const struct canvas *canvas, struct rect rect);

/* A rounded outline. */
void canvas_box(const struct canvas *canvas, struct rect rect, struct style style);

/* Wrap to the right edge from (x, y); returns the row after. Text that meets the bottom ends
 * with an ellipsis. */
int canvas_paragraph(const struct canvas *canvas, int x, int y, struct style style,
                     const char *text);

int text_width(const char *text);
int text_rows(const char *text, int width);

/* What is left of a text after its first `rows` wrapped rows. */
const char *text_after_rows(const char *text, int width, int rows);

/* How many bytes before `stop` fit in `width` cells, in whole words if possible. */
int text_fit(const char *text, int width, char stop);

struct text_line text_format(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* An error's text as a sentence. One that begins with a path or a place is left as it is. */
struct text_line text_sentence(const char *text);

static inline int smaller(int a, int b)
{
    return a < b ? a : b;
}

static inline int larger(int a, int b)
{
    return a > b ? a : b;
}

/* `least` wins if the bounds cross. */
static inline int clamp(int value, int least, int most)
{
    return larger(least, smaller(value, most));
}

#endif
