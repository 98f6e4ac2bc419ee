#include "ui/tui/draw/lettering.h"

#include <string.h>

enum { COLUMNS_EACH = 3, ROWS_EACH = 3, PIXEL_ROWS = 5 };

static const char characters[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* An octal digit is a row of three pixels, from the top. */
static const uint16_t shapes[] = { 075557, 026227, 061247, 061216, 055711, 074616, 034757, 071222,
                                   075757, 075716, 025755, 065656, 034443, 065556, 074647, 074644,
                                   034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
                                   025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552,
                                   055775, 055255, 055222, 071247 };

static int pixel(uint16_t shape, int x, int y)
{
    return y < PIXEL_ROWS && shape >> (COLUMNS_EACH * (PIXEL_ROWS - y) - 1 - x) & 1;
}

bool lettering_draw(const struct canvas *canvas, struct rect rect, struct style style,
                    const char *text)
{
    static const char *const cells[2][2] = { { " ", "▄" }, { "▀", "█" } };
    const int length = (int)strlen(text), width = length * (COLUMNS_EACH + 1) - 1;
    if (canvas->theme->ascii || width > rect.width || ROWS_EACH > rect.height ||
        text[strspn(text, characters)])
        return false;
    const int left = rect.x + (rect.width - width) / 2,
              top = rect.y + (rect.height - ROWS_EACH) / 2;
    for (int i = 0; i < length; i++) {
        const uint16_t shape = shapes[strchr(characters, text[i]) - characters];
        for (int y = 0; y < ROWS_EACH; y++)
            for (int x = 0; x < COLUMNS_EACH; x++)
                canvas_text(canvas, left + i * (COLUMNS_EACH + 1) + x, top + y, style,
                            cells[pixel(shape, x, 2 * y)][pixel(shape, x, 2 * y + 1)]);
    }
    return true;
}
