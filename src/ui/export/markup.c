#include "ui/export/markup.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/tui/draw/canvas.h"

static const double cell_width = 0.56, line_height = 1.4; /* of the font's size */

void markup_escape(FILE *out, const char *text)
{
    char *clean = memory_string(text);
    text_clean(clean);
    for (const char *at = clean; *at; at++) {
        /* XML cannot hold U+FFFE or U+FFFF, even escaped. */
        if (strncmp(at, "\xef\xbf\xbe", 3) == 0 || strncmp(at, "\xef\xbf\xbf", 3) == 0) {
            fputc('?', out);
            at += 2;
        } else if (strchr("&<>", *at)) {
            fputs(*at == '&' ? "&amp;" : *at == '<' ? "&lt;" : "&gt;", out);
        } else {
            fputc(*at, out);
        }
    }
    free(clean);
}

void markup_rect(FILE *out, struct box box, const char *fill, const char *attributes)
{
    fprintf(out, "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" fill=\"%s\"%s/>\n",
            box.x, box.y, box.width, box.height, fill, attributes);
}

void markup_line(FILE *out, struct box box, const char *colour, const char *attributes)
{
    fprintf(out, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\"%s/>\n", box.x, box.y, box.width,
            box.height, colour, attributes);
}

void markup_text(FILE *out, double x, double y, struct font font, const char *format, ...)
{
    struct text_line line;
    FORMAT_ARGUMENTS(line.text, format);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" font-size=\"%d\" fill=\"%s\"%s>", x,
            y + font.size * 0.35, font.size, font.colour, font.attributes);
    markup_escape(out, line.text);
    fputs("</text>\n", out);
}

double markup_paragraph(FILE *out, struct box box, struct font font, const char *text)
{
    const double pitch = font.size * line_height;
    const double cell = font.size * cell_width * (strstr(font.attributes, BOLD) ? 1.15 : 1);
    int row = 0;
    for (const int rows = (int)(box.height / pitch); *text && row < rows; row++) {
        const char *line = text;
        const int length = text_fit(line, (int)(box.width / cell), '\0');
        text += length + (int)strspn(text + length, " \n");
        markup_text(out, box.x, box.y + (row + 0.5) * pitch, font, "%.*s%s", length, line,
                    *text && row == rows - 1 ? "…" : "");
    }
    return box.y + row * pitch;
}

double markup_width(const char *text, int size)
{
    return text_width(text) * size * cell_width * 1.15;
}
