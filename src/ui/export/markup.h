/* SVG elements. Text of any origin stays text. */
#ifndef UI_EXPORT_MARKUP_H
#define UI_EXPORT_MARKUP_H

#include <stdio.h>

struct box {
    double x, y, width, height;
};

struct font {
    int size;
    const char *colour;
    const char *attributes; /* any more, such as BOLD CENTRED */
};

#define BOLD " font-weight=\"bold\""
#define CENTRED " text-anchor=\"middle\""
#define FLUSH_RIGHT " text-anchor=\"end\""

void markup_escape(FILE *out, const char *text);
void markup_rect(FILE *out, struct box box, const char *fill, const char *attributes);

/* From the box's first corner to its opposite. */
void markup_line(FILE *out, struct box box, const char *colour, const char *attributes);

/* `y` is the middle of the line. */
void markup_text(FILE *out, double x, double y, struct font font, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Wrapped to the box's width, and cut with an ellipsis at its foot. Returns the y below it. */
double markup_paragraph(FILE *out, struct box box, struct font font, const char *text);

/* A generous guess: the viewer chooses the typeface. */
double markup_width(const char *text, int size);

#endif
