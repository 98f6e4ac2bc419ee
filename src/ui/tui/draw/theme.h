/* Colours by role. The terminal's own background is kept, so every colour must read on both
 * light and dark, and a letter or a shape always repeats what a colour says. */
#ifndef UI_TUI_DRAW_THEME_H
#define UI_TUI_DRAW_THEME_H

#include <curses.h>

#include "model/chem/molecule.h"

enum hue {
    HUE_PLAIN,
    HUE_MUTED,
    HUE_ACCENT,
    HUE_GOOD,
    HUE_WARNING,
    HUE_BAD,
    HUE_KEYWORD,
    HUE_KEY,     /* filled, it stands out on a muted fill */
    HUE_ELEMENT, /* the first of MAX_ELEMENTS */
    HUE_COUNT = HUE_ELEMENT + MAX_ELEMENTS,
};

struct style {
    enum hue hue;
    bool bold;
    bool filled; /* the hue is the background */
    bool solid;  /* the ink is the colour of the fill, for block characters beside it */
    bool underlined;
};

struct theme {
    bool ascii;
    attr_t ink[HUE_COUNT], fill[HUE_COUNT], solid[HUE_COUNT];
};

/* Sets up the colours of the current curses screen. */
struct theme theme_start(bool ascii);

/* Which of the element colours an element has. H, O, C and N keep theirs in any formula. */
int theme_shade(const struct molecule *molecule, int element);

/* The theme with its element hues in this formula's order. */
struct theme theme_for(const struct theme *theme, const struct molecule *molecule);

attr_t theme_attributes(const struct theme *theme, struct style style);

/* A thread that is no atom has the plain hue. */
enum hue theme_element_hue(int element);

/* The one ASCII cell that stands for a character. */
wchar_t theme_ascii(wchar_t character);

static inline struct style ink(enum hue hue)
{
    return (struct style){ .hue = hue };
}

static inline struct style bold(enum hue hue)
{
    return (struct style){ .hue = hue, .bold = true };
}

static inline struct style solid(enum hue hue)
{
    return (struct style){ .hue = hue, .solid = true };
}

static inline struct style filled(enum hue hue)
{
    return (struct style){ .hue = hue, .bold = true, .filled = true };
}

#endif
