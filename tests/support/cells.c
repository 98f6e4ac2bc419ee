#include "support/cells.h"

#include <limits.h>
#include <string.h>
#include <wchar.h>

#include "support/test.h"

enum { INK, BOLD_INK, BOLD_FILL };

/* A common style has the same letter in every frame. Any other takes the next spare one. */
static const struct {
    const char *name, *letters;
} roles[HUE_COUNT] = {
    [HUE_PLAIN] = { "plain", ".*#" },           [HUE_MUTED] = { "muted", "-=_" },
    [HUE_ACCENT] = { "accent", "aA@" },         [HUE_GOOD] = { "good", "gG+" },
    [HUE_WARNING] = { "warning", "wW?" },       [HUE_BAD] = { "bad", "bB!" },
    [HUE_KEYWORD] = { "keyword", "kK&" },       [HUE_KEY] = { "key", "yY^" },
    [HUE_ELEMENT] = { "element 1", "hH1" },     [HUE_ELEMENT + 1] = { "element 2", "oO2" },
    [HUE_ELEMENT + 2] = { "element 3", "eE3" },
};
static const char spare_letters[] = "cdfijlmnpqrstuvxzCDFIJLMNPQRSTUVXZ4567890";

struct legend {
    const struct theme *theme;
    bool used[CHAR_MAX + 1];
    attr_t styles[CHAR_MAX + 1]; /* by letter, with the colour pair */
    size_t spares_used;
};

struct cell {
    wchar_t text[CCHARW_MAX + 1];
    attr_t style;
};

static struct cell cell_at(WINDOW *window, int x, int y)
{
    struct cell cell = { 0 };
    cchar_t packed;
    short pair = 0;
    assert_int_equal(mvwin_wch(window, y, x, &packed), OK);
    assert_int_equal(getcchar(&packed, cell.text, &cell.style, &pair, NULL), OK);
    cell.style = (cell.style & ~A_COLOR) | (attr_t)COLOR_PAIR(pair);
    return cell;
}

static char letter_for(struct legend *legend, attr_t style)
{
    for (int hue = 0; hue < HUE_COUNT; hue++) {
        const struct style common[] = { [INK] = ink((enum hue)hue),
                                        [BOLD_INK] = bold((enum hue)hue),
                                        [BOLD_FILL] = filled((enum hue)hue) };
        for (size_t i = 0; roles[hue].letters && i < ARRAY_LEN(common); i++)
            if (theme_attributes(legend->theme, common[i]) == style)
                return roles[hue].letters[i];
    }
    for (size_t i = 0; i < legend->spares_used; i++)
        if (legend->styles[(int)spare_letters[i]] == style)
            return spare_letters[i];
    assert_true(legend->spares_used < strlen(spare_letters));
    return spare_letters[legend->spares_used++];
}

static const char *role_of(const struct theme *theme, attr_t style)
{
    for (int hue = 0; hue < HUE_COUNT; hue++)
        if ((theme->ink[hue] & A_COLOR) == (style & A_COLOR) ||
            (theme->solid[hue] & A_COLOR) == (style & A_COLOR) ||
            (theme->fill[hue] & A_COLOR) == (style & A_COLOR))
            return roles[hue].name ? roles[hue].name : "other";
    return "other";
}

static void describe_style(FILE *out, const struct theme *theme, attr_t style)
{
    static const struct {
        attr_t bit;
        const char *name;
    } attributes[] = {
        { A_BOLD, "bold" },        { A_DIM, "dim" },
        { A_ITALIC, "italic" },    { A_UNDERLINE, "underlined" },
        { A_REVERSE, "reversed" }, { A_STANDOUT, "standout" },
        { A_BLINK, "blinking" },   { A_INVIS, "invisible" },
    };
    int foreground = -1, background = -1;
    if (style & A_COLOR)
        extended_pair_content(PAIR_NUMBER((int)style), &foreground, &background);
    fputs(role_of(theme, style), out);
    if (foreground >= 0)
        fprintf(out, ", colour %d", foreground);
    if (background >= 0)
        fprintf(out, " on %d", background);
    for (size_t i = 0; i < ARRAY_LEN(attributes); i++)
        if (style & attributes[i].bit)
            fprintf(out, ", %s", attributes[i].name);
    fputc('\n', out);
}

void cells_print(FILE *out, WINDOW *window)
{
    const int columns = getmaxx(window), rows = getmaxy(window);
    for (int y = 0; y < rows; y++) {
        fprintf(out, "%2d |", y + 1);
        for (int x = 0; x < columns;) {
            const struct cell cell = cell_at(window, x, y);
            fprintf(out, "%ls", cell.text);
            x += wcwidth(cell.text[0]) == 2 ? 2 : 1;
        }
        fputs("|\n", out);
    }
    fputc('\n', out);
}

void cells_describe(FILE *out, WINDOW *window, const struct theme *theme)
{
    const int columns = getmaxx(window), rows = getmaxy(window);
    cells_print(out, window);

    struct legend legend = { .theme = theme };
    for (int y = 0; y < rows; y++) {
        fprintf(out, "%2d |", y + 1);
        for (int x = 0; x < columns; x++) {
            const attr_t style = cell_at(window, x, y).style;
            const int letter = (unsigned char)letter_for(&legend, style);
            legend.used[letter] = true;
            legend.styles[letter] = style;
            fputc(letter, out);
        }
        fputs("|\n", out);
    }
    fputc('\n', out);

    for (int letter = 0; letter <= CHAR_MAX; letter++) {
        if (legend.used[letter]) {
            fprintf(out, "%c  ", letter);
            describe_style(out, theme, legend.styles[letter]);
        }
    }
}
