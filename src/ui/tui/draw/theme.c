#include "ui/tui/draw/theme.h"

#include <stdlib.h>
#include <wchar.h>

#include "base/memory.h"

enum { DEFAULT_COLOUR = -1, RICH_WHITE = 231, RICH_BLACK = 16, DIRECT_COLOURS = 1 << 24 };

/* The rich colours are of middle brightness: at least 3:1 against both black and white. Of the
 * basic eight few read on both, so most hues there show only as fills. */
static const struct shade {
    short rich, rich_fill, on_rich_fill;
    short basic, basic_fill;
} shades[HUE_COUNT] = {
    [HUE_MUTED] = { 244, 238, RICH_WHITE, DEFAULT_COLOUR, COLOR_WHITE },
    [HUE_ACCENT] = { 31, 24, RICH_WHITE, DEFAULT_COLOUR, COLOR_BLUE },
    [HUE_GOOD] = { 29, 28, RICH_WHITE, COLOR_GREEN, COLOR_GREEN },
    [HUE_WARNING] = { 136, 222, RICH_BLACK, DEFAULT_COLOUR, COLOR_YELLOW },
    [HUE_BAD] = { 196, 160, RICH_WHITE, COLOR_RED, COLOR_RED },
    [HUE_KEYWORD] = { 133, 97, RICH_WHITE, COLOR_MAGENTA, COLOR_MAGENTA },
    [HUE_KEY] = { 31, 238, 117, DEFAULT_COLOUR, COLOR_CYAN },
    [HUE_ELEMENT] = { 33, 26, RICH_WHITE, DEFAULT_COLOUR, COLOR_CYAN },
    { 166, 208, RICH_BLACK, COLOR_MAGENTA, COLOR_MAGENTA },
    { 135, 92, RICH_WHITE, COLOR_GREEN, COLOR_GREEN },
    { 30, 30, RICH_WHITE, DEFAULT_COLOUR, COLOR_YELLOW },
    { 163, 163, RICH_WHITE, DEFAULT_COLOUR, COLOR_BLUE },
    { 64, 64, RICH_WHITE, DEFAULT_COLOUR, COLOR_WHITE },
    { 137, 94, RICH_WHITE, COLOR_MAGENTA, COLOR_MAGENTA },
    { 67, 60, RICH_WHITE, COLOR_GREEN, COLOR_GREEN },
    { 168, 132, RICH_WHITE, DEFAULT_COLOUR, COLOR_YELLOW },
};

/* A direct-colour terminal reads a colour's number as red, green and blue bytes, so an index into
 * the 256-colour palette (a 6×6×6 cube from 16, greys from 232) has to be spelt out. */
static int terminal_colour(int index)
{
    if (COLORS < DIRECT_COLOURS || index < 16)
        return index;
    if (index >= 232)
        return (8 + 10 * (index - 232)) * 0x010101;
    int colour = 0;
    for (int weight = 36; weight > 0; weight /= 6) {
        const int level = (index - 16) / weight % 6;
        colour = colour << 8 | (level ? 55 + 40 * level : 0);
    }
    return colour;
}

static attr_t colour_pair(int pair, int foreground, int background)
{
    init_extended_pair(pair, terminal_colour(foreground), terminal_colour(background));
    return (attr_t)COLOR_PAIR(pair);
}

static void colour_hue(struct theme *theme, int hue)
{
    const struct shade *shade = &shades[hue];
    if (COLORS >= 256) {
        theme->ink[hue] = colour_pair(hue, shade->rich, DEFAULT_COLOUR);
        theme->fill[hue] = colour_pair(HUE_COUNT + hue, shade->on_rich_fill, shade->rich_fill);
        theme->solid[hue] = colour_pair(2 * HUE_COUNT + hue, shade->rich_fill, DEFAULT_COLOUR);
        return;
    }
    const short fill = shade->basic_fill;
    const bool dark = fill == COLOR_BLUE || fill == COLOR_RED || fill == COLOR_MAGENTA;
    theme->ink[hue] = colour_pair(hue, shade->basic, DEFAULT_COLOUR);
    theme->fill[hue] = colour_pair(HUE_COUNT + hue, dark ? COLOR_WHITE : COLOR_BLACK, fill);
    theme->solid[hue] = colour_pair(2 * HUE_COUNT + hue, fill, DEFAULT_COLOUR);
}

struct theme theme_start(bool ascii)
{
    struct theme theme = { .ascii = ascii };
    const char *no_color = getenv("NO_COLOR");
    const bool colour = !(no_color && *no_color) && has_colors() && start_color() == OK &&
                        use_default_colors() == OK;
    for (int hue = 0; hue < HUE_COUNT; hue++) {
        theme.fill[hue] = A_REVERSE;
        if (colour && hue != HUE_PLAIN)
            colour_hue(&theme, hue);
    }
    return theme;
}

int theme_shade(const struct molecule *molecule, int element)
{
    static const char *const reserved[] = { "H", "O", "C", "N" };
    unsigned taken = 0;
    int earlier = element; /* of the elements that have no shade reserved */
    for (int shade = 0; shade < (int)ARRAY_LEN(reserved); shade++) {
        const int owner = molecule_element(molecule, reserved[shade]);
        if (owner == element)
            return shade;
        taken |= (unsigned)(owner >= 0) << shade;
        earlier -= owner >= 0 && owner < element;
    }
    int shade = 0;
    while (taken >> shade & 1U || earlier-- > 0)
        shade++;
    return shade;
}

struct theme theme_for(const struct theme *theme, const struct molecule *molecule)
{
    struct theme fitted = *theme;
    for (int element = 0; element < molecule->elements; element++) {
        const int shade = theme_shade(molecule, element);
        fitted.ink[HUE_ELEMENT + element] = theme->ink[HUE_ELEMENT + shade];
        fitted.fill[HUE_ELEMENT + element] = theme->fill[HUE_ELEMENT + shade];
        fitted.solid[HUE_ELEMENT + element] = theme->solid[HUE_ELEMENT + shade];
    }
    return fitted;
}

attr_t theme_attributes(const struct theme *theme, struct style style)
{
    if (style.solid)
        return theme->solid[style.hue];
    attr_t attributes = style.filled ? theme->fill[style.hue] : theme->ink[style.hue];
    /* Among eight colours bold means brighter, which washes a colour out. */
    if (style.bold && (COLORS >= 256 || !(attributes & A_COLOR) || style.hue == HUE_BAD))
        attributes |= A_BOLD;
    return style.underlined ? attributes | A_UNDERLINE : attributes;
}

enum hue theme_element_hue(int element)
{
    return element < 0 ? HUE_PLAIN : (enum hue)(HUE_ELEMENT + element);
}

wchar_t theme_ascii(wchar_t character)
{
    static const struct {
        const wchar_t *from, *to;
    } replacements[] = {
        { L"─│┌┐└┘├┤┬┴┼╭╮╰╯━┃┏┓┗┛╱╲–—", L"-|++++||+++..''=#++++/\\--" },
        { L"▶▸◀←→↑↓●○·…✓✗×█░‹›«»‘’“”", L">><<>^v*o.~+xx#.<><>''\"\"" },
        { L"▄▀┄┊═╪▲▼✦", L"##.:=+^v*" },
        { L"₀₁₂₃₄₅₆₇₈₉\u00a0", L"0123456789 " },
        { L"àáâãäåçèéêëìíîïñòóôõöøùúûüýÿßµ", L"aaaaaaceeeeiiiinoooooouuuuyysu" },
        { L"ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝ", L"AAAAAACEEEEIIIINOOOOOOUUUUY" },
    };
    if (character <= L'~')
        return character;
    for (size_t i = 0; i < ARRAY_LEN(replacements); i++) {
        const wchar_t *found = wcschr(replacements[i].from, character);
        if (found)
            return replacements[i].to[found - replacements[i].from];
    }
    return L'?';
}
