/* Capitals and digits three rows tall, for the back row. */
#ifndef UI_TUI_DRAW_LETTERING_H
#define UI_TUI_DRAW_LETTERING_H

#include "ui/tui/draw/canvas.h"

/* Centred in `rect`. False, with nothing drawn, if it does not fit, has any other character, or
 * the theme is ASCII. */
bool lettering_draw(const struct canvas *canvas, struct rect rect, struct style style,
                    const char *text);

#endif
