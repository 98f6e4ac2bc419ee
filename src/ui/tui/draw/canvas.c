#include "ui/tui/draw/canvas.h"

#include <ctype.h>
#include <string.h>
#include <wchar.h>

struct glyph {
    wchar_t character;
    int bytes, cells;
};

/* What cannot be shown, such as a character that a buffer cut in half, is a '?'. */
static struct glyph read_glyph(const char *text)
{
    if (*text >= ' ' && *text <= '~')
        return (struct glyph){ *text, 1, 1 };
    if (*text == '\n' || *text == '\t')
        return (struct glyph){ L' ', 1, 1 };
    wchar_t character = 0;
    mbstate_t state = { 0 };
    const int bytes = (int)mbrtowc(&character, text, strnlen(text, 4), &state);
    if (bytes <= 0 || wcwidth(character) < 0)
        return (struct glyph){ L'?', larger(bytes, 1), 1 };
    return (struct glyph){ character, bytes, wcwidth(character) };
}

int text_width(const char *text)
{
    int width = 0;
    while (*text) {
        const struct glyph glyph = read_glyph(text);
        width += glyph.cells;
        text += glyph.bytes;
    }
    return width;
}

int text_fit(const char *text, int width, char stop)
{
    int end = 0, gap = 0;
    for (int used = 0; text[end] && text[end] != stop;) {
        const struct glyph glyph = read_glyph(text + end);
        if (text[end] == ' ')
            gap = end;
        used += glyph.cells;
        if (end && (used > width || end + glyph.bytes >= (int)sizeof(struct text_line)))
            return gap ? gap : end;
        end += glyph.bytes;
    }
    return end;
}

static const char *skip_line_break(const char *end)
{
    return *end == '\n' ? end + 1 : end + strspn(end, " ");
}

int text_rows(const char *text, int width)
{
    int rows = 0;
    for (; *text; rows++)
        text = skip_line_break(text + text_fit(text, width, '\n'));
    return rows;
}

const char *text_after_rows(const char *text, int width, int rows)
{
    for (; *text && rows > 0; rows--)
        text = skip_line_break(text + text_fit(text, width, '\n'));
    return text;
}

struct canvas canvas_of(WINDOW *window, const struct theme *theme)
{
    return (struct canvas){ window, theme, 0, 0, getmaxx(window), getmaxy(window), NULL };
}

struct canvas canvas_part(const struct canvas *canvas, struct rect rect)
{
    struct canvas part = *canvas;
    part.left += larger(rect.x, 0);
    part.top += larger(rect.y, 0);
    part.width = clamp(rect.width, 0, canvas->width - larger(rect.x, 0));
    part.height = clamp(rect.height, 0, canvas->height - larger(rect.y, 0));
    return part;
}

struct canvas canvas_inset(const struct canvas *canvas, int columns, int rows)
{
    return canvas_part(canvas, (struct rect){ columns, rows, canvas->width - 2 * columns,
                                              canvas->height - 2 * rows });
}

void canvas_target(const struct canvas *canvas, struct rect rect, struct target target)
{
    rect.width += smaller(rect.x, 0);
    rect.height += smaller(rect.y, 0);
    const struct canvas part = canvas_part(canvas, rect);
    struct targets *targets = canvas->targets;
    if (!targets || !part.width || !part.height || targets->count == MOST_TARGETS)
        return;
    target.rect = (struct rect){ part.left, part.top, part.width, part.height };
    targets->items[targets->count++] = target;
}

static void put_glyph(const struct canvas *canvas, int x, int y, struct glyph glyph)
{
    if (x < 0 || x + glyph.cells > canvas->width)
        return;
    wmove(canvas->window, canvas->top + y, canvas->left + x);
    if (canvas->theme->ascii || glyph.character <= L'~') {
        for (int i = 0; i < glyph.cells; i++)
            waddch(canvas->window, (chtype)theme_ascii(glyph.character));
    } else if (glyph.cells > 0 || x > 0) {
        waddnwstr(canvas->window, &glyph.character, 1);
    }
}

int canvas_text(const struct canvas *canvas, int x, int y, struct style style, const char *text)
{
    const bool visible = y >= 0 && y < canvas->height;
    wattrset(canvas->window, (int)theme_attributes(canvas->theme, style));
    while (*text) {
        const struct glyph glyph = read_glyph(text);
        if (visible)
            put_glyph(canvas, x, y, glyph);
        x += glyph.cells;
        text += glyph.bytes;
    }
    return x;
}

int canvas_print(const struct canvas *canvas, int x, int y, struct style style, const char *format,
                 ...)
{
    struct text_line line;
    FORMAT_ARGUMENTS(line.text, format);

    /* The ellipsis has a cell of its own: half of a wide character must never be overwritten. */
    struct canvas clip = *canvas;
    if (x < canvas->width && x + text_width(line.text) > canvas->width)
        canvas_text(canvas, --clip.width, y, style, "…");
    return canvas_text(&clip, x, y, style, line.text);
}

void canvas_centre(const struct canvas *canvas, int y, struct style style, const char *text)
{
    canvas_print(canvas, larger(0, (canvas->width - text_width(text)) / 2), y, style, "%s", text);
}

void canvas_fill(const struct canvas *canvas, struct rect rect, struct style style,
                 const char *glyph)
{
    wchar_t cell[] = { read_glyph(glyph).character, L'\0' };
    if (canvas->theme->ascii)
        cell[0] = theme_ascii(cell[0]);
    const attr_t attributes = theme_attributes(canvas->theme, style);
    cchar_t painted;
    setcchar(&painted, cell, attributes & ~A_COLOR, (short)PAIR_NUMBER((int)attributes), NULL);

    const struct canvas part = canvas_part(canvas, rect);
    wattrset(canvas->window, A_NORMAL);
    for (int y = 0; y < part.height && part.width > 0; y++)
        mvwhline_set(part.window, part.top + y, part.left, &painted, part.width);
}

void canvas_clear(const struct canvas *canvas, struct style style)
{
    canvas_fill(canvas, (struct rect){ 0, 0, canvas->width, canvas->height }, style, " ");
}

void canvas_cover(const struct canvas *canvas, struct rect rect)
{
    for (int y = rect.y; y < rect.y + rect.height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            wchar_t cell[CCHARW_MAX + 1] = { 0 };
            mvwinnwstr(canvas->window, canvas->top + y, canvas->left + x, cell, 1);
            if (wcwidth(cell[0]) != 2)
                continue;
            if (x + 1 == rect.x || x + 1 == rect.x + rect.width)
                canvas_fill(canvas, (struct rect){ x, y, 2, 1 }, ink(HUE_PLAIN), " ");
            x++;
        }
    }
    canvas_fill(canvas, rect, ink(HUE_PLAIN), " ");
}

void canvas_box(const struct canvas *canvas, struct rect rect, struct style style)
{
    const int right = rect.x + rect.width - 1, bottom = rect.y + rect.height - 1;
    canvas_fill(canvas, (struct rect){ rect.x, rect.y, rect.width, 1 }, style, "─");
    canvas_fill(canvas, (struct rect){ rect.x, bottom, rect.width, 1 }, style, "─");
    canvas_fill(canvas, (struct rect){ rect.x, rect.y, 1, rect.height }, style, "│");
    canvas_fill(canvas, (struct rect){ right, rect.y, 1, rect.height }, style, "│");
    canvas_text(canvas, rect.x, rect.y, style, "╭");
    canvas_text(canvas, right, rect.y, style, "╮");
    canvas_text(canvas, rect.x, bottom, style, "╰");
    canvas_text(canvas, right, bottom, style, "╯");
}

int canvas_paragraph(const struct canvas *canvas, int x, int y, struct style style,
                     const char *text)
{
    for (; *text && y < canvas->height; y++) {
        const char *line = text;
        const int length = text_fit(line, canvas->width - x, '\n');
        text = skip_line_break(line + length);
        canvas_print(canvas, x, y, style, "%.*s%s", length, line,
                     *text && y == canvas->height - 1 ? "…" : "");
    }
    return y;
}

struct text_line text_format(const char *format, ...)
{
    struct text_line line;
    FORMAT_ARGUMENTS(line.text, format);
    return line;
}

struct text_line text_sentence(const char *text)
{
    const size_t word = strspn(text, "abcdefghijklmnopqrstuvwxyz"), length = strlen(text);
    const bool plain = word && text[word] == ' ' && !strchr(text, ':');
    struct text_line line =
        text_format("%s%s", text, plain && isalnum((unsigned char)text[length - 1]) ? "." : "");
    if (plain)
        line.text[0] = (char)toupper((unsigned char)text[0]);
    return line;
}
