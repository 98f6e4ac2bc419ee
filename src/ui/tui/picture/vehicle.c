/* A group that the scenario's words make a car, a boat or a roller coaster is drawn as one. */
#include <strings.h>

#include "base/memory.h"
#include "ui/tui/picture/drawing.h"

/* What the leader does tells more than the group's name: a coaster's trip is a "ride" too. */
enum vehicle vehicle_of(const struct scene *scene)
{
    static const struct {
        const char *group, *action;
        enum vehicle vehicle;
    } words[] = {
        { NULL, "row", VEHICLE_BOAT },        { NULL, "sail", VEHICLE_BOAT },
        { NULL, "drive", VEHICLE_CAR },       { "ride", "run", VEHICLE_COASTER },
        { "coaster", NULL, VEHICLE_COASTER }, { "boat", NULL, VEHICLE_BOAT },
        { "crossing", NULL, VEHICLE_BOAT },   { "ferry", NULL, VEHICLE_BOAT },
        { "ride", NULL, VEHICLE_CAR },        { "car", NULL, VEHICLE_CAR },
        { "bus", NULL, VEHICLE_CAR },         { "taxi", NULL, VEHICLE_CAR },
    };
    const struct scene_words *own = scene_words(scene);
    for (size_t i = 0; i < ARRAY_LEN(words); i++)
        if ((!words[i].group || strcasecmp(words[i].group, own->group) == 0) &&
            (!words[i].action || strcasecmp(words[i].action, own->leader_action) == 0))
            return words[i].vehicle;
    return VEHICLE_NONE;
}

struct rect vehicle_margins(enum vehicle vehicle)
{
    static const struct rect margins[] = {
        [VEHICLE_CAR] = { 1, 1, 5, 3 },
        [VEHICLE_BOAT] = { 1, 0, 2, 3 },
        [VEHICLE_COASTER] = { 1, 0, 3, 3 },
    };
    return margins[vehicle];
}

/* A row of `fill` between two ends. */
static void draw_row(const struct canvas *canvas, int y, struct style style, const char *left,
                     const char *fill, const char *right)
{
    canvas_fill(canvas, (struct rect){ 0, y, canvas->width, 1 }, style, fill);
    canvas_text(canvas, 0, y, style, left);
    canvas_text(canvas, canvas->width - text_width(right), y, style, right);
}

void vehicle_draw(const struct canvas *canvas, enum vehicle vehicle, struct rect rect,
                  struct style style)
{
    const struct canvas body = canvas_part(canvas, rect);
    const int last = body.height - 1;
    switch (vehicle) {
    case VEHICLE_CAR:
        draw_row(&body, 0, style, "╭", "─", "╮   ");
        for (int y = 1; y < last - 1; y++)
            draw_row(&body, y, style, "│", " ", "│   ");
        draw_row(&body, last - 1, style, "│", " ", "╰──╮");
        draw_row(&body, last, style, "╰─(O)", "─", "(O)─╯");
        break;
    case VEHICLE_BOAT:
        draw_row(&body, last - 2, style, "╲", "─", "╱");
        draw_row(&body, last - 1, style, " ╲", "_", "╱ ");
        draw_row(&body, last, ink(HUE_ACCENT), "", "~", "");
        break;
    case VEHICLE_COASTER:
        for (int y = 0; y < last - 2; y++)
            draw_row(&body, y, style, "│", " ", y == last - 3 ? "╲ " : "");
        draw_row(&body, last - 2, style, "╰", "─", "─╯");
        draw_row(&body, last - 1, style, "  O O", " ", "O O  ");
        for (int x = 0; x < body.width; x++)
            canvas_text(&body, x, last, ink(HUE_PLAIN), x % 3 == 1 ? "╪" : "═");
        break;
    default:
        break;
    }
}
