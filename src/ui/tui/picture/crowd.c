/* Threads are set out in an area in a grid, as large as they fit. */
#include <string.h>

#include "ui/tui/picture/drawing.h"

struct grid {
    enum token_size size;
    struct point token;
    int columns, rows;
    int shown;        /* places */
    bool tally_aside; /* the rest are counted at the left; otherwise in the next place */
};

struct crowd crowd_at(const struct drawing *drawing, int station, enum spot_side side,
                      unsigned lanes)
{
    struct crowd crowd = { .station = station, .vacant_element = NO_ELEMENT };
    crowd.total = scene_standing(drawing->scene, station, side, lanes, crowd.first, CROWD_SHOWN);
    return crowd;
}

void crowd_extend(const struct drawing *drawing, struct crowd *crowd, enum spot_side side)
{
    const size_t used = crowd->total < CROWD_SHOWN ? crowd->total : CROWD_SHOWN;
    crowd->total += scene_standing(drawing->scene, crowd->station, side, ALL_LANES,
                                   crowd->first + used, CROWD_SHOWN - used);
}

int crowd_first_name_width(const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    int width = 0;
    for (int element = 0; element < molecule->elements; element++)
        width = larger(width, (int)strlen(molecule->symbol[element]) + 1);
    return width;
}

bool crowd_add_token(struct drawing *drawing, struct token token)
{
    struct picture *picture = drawing->picture;
    if (picture->token_count == MAX_TOKENS)
        return false;
    picture->tokens[picture->token_count++] = token;
    return true;
}

static int tally_width(size_t count)
{
    return snprintf(NULL, 0, "+%zu", count);
}

/* At the right of the area's middle row. */
void crowd_add_tally(struct drawing *drawing, int station, size_t count, struct rect area)
{
    struct picture *picture = drawing->picture;
    if (!count || picture->tally_count == MAX_TALLIES)
        return;
    const int width = smaller(tally_width(count), area.width);
    const struct rect rect = { area.x + area.width - width, rect_centre(area).y, width, 1 };
    picture->tallies[picture->tally_count++] = (struct tally){ station, count, rect };
    const struct text_line text = text_format("+%zu", count);
    const struct canvas part = canvas_part(&drawing->canvas, rect);
    canvas_print(&part, 0, 0, bold(HUE_PLAIN), "%s", text.text + (width < tally_width(count)));
}

static int name_width(const struct drawing *drawing, const struct crowd *crowd)
{
    int width = crowd_first_name_width(drawing->scene);
    for (size_t i = 0; i < crowd->total && i < CROWD_SHOWN; i++)
        width = larger(
            width, (int)strlen(actor_name(scene_molecule(drawing->scene), crowd->first[i]).text));
    return width;
}

static struct grid fit_grid(enum token_size size, int names, struct rect area, size_t places,
                            int most)
{
    struct grid grid = { .size = size, .token = token_extent(size, names) };
    const int pitch = grid.token.x + 1;
    grid.columns = (area.width + 1) / pitch;
    grid.rows = area.height / grid.token.y;
    most = smaller(most, grid.columns * grid.rows);
    if (places <= (size_t)most) {
        grid.shown = (int)places;
        return grid;
    }
    const int beside = (area.width - tally_width(places - 1)) / pitch;
    grid.tally_aside = beside > 0;
    if (grid.tally_aside)
        grid.columns = beside;
    grid.shown = grid.tally_aside ? smaller(most, beside * grid.rows) : larger(most - 1, 0);
    return grid;
}

/* A queue keeps its tokens tall if that shows at least two. */
static struct grid choose_grid(const struct drawing *drawing, const struct crowd *crowd,
                               struct rect area, size_t places, enum crowd_shape shape)
{
    const int names = name_width(drawing, crowd);
    const int most = smaller(CROWD_SHOWN, MAX_TOKENS - drawing->picture->token_count);
    struct grid partial = { .token = { 1, 1 } };
    for (enum token_size size = drawing->plan.size; size >= TOKEN_LINE; size--) {
        const struct grid grid = fit_grid(size, names, area, places, most);
        if (shape == CROWD_QUEUE && grid.token.y < partial.token.y && partial.shown >= 2)
            break;
        if ((size_t)grid.shown == places)
            return grid;
        if (grid.shown > partial.shown && (partial.shown < 1 || shape == CROWD_GATHERED ||
                                           (partial.shown < 2 && grid.token.y == partial.token.y)))
            partial = grid;
    }
    return partial;
}

static struct rect place_of(const struct grid *grid, struct rect area, int index, int places,
                            enum crowd_shape shape)
{
    const int rows = (places + grid->columns - 1) / grid->columns;
    const int columns = (places + rows - 1) / rows, pitch = grid->token.x + 1;
    /* One row stays clear, or they would be nearer to the next lane than to one another. */
    const int row_pitch = token_row_pitch(grid->token, rows, area.height - 1);
    const int top = area.y + (area.height - (rows - 1) * row_pitch - grid->token.y) / 2;
    if (shape == CROWD_QUEUE || grid->tally_aside)
        return (struct rect){ area.x + area.width + 1 - (index / rows + 1) * pitch,
                              top + index % rows * row_pitch, grid->token.x, grid->token.y };
    const int row = index / columns, in_row = smaller(columns, places - row * columns);
    return (struct rect){ area.x + (area.width + 1 - in_row * pitch) / 2 + index % columns * pitch,
                          top + row * row_pitch, grid->token.x, grid->token.y };
}

void crowd_draw_vacancy(const struct drawing *drawing, int element, struct rect rect)
{
    const char *symbol =
        element == NO_ELEMENT ? "" : scene_molecule(drawing->scene)->symbol[element];
    token_draw_vacancy(&drawing->canvas, rect, theme_element_hue(element),
                       text_format("%s?", symbol).text);
}

void crowd_place(struct drawing *drawing, const struct crowd *crowd, struct rect area,
                 enum crowd_shape shape)
{
    size_t places = crowd->total + (size_t)larger(crowd->vacancies, 0);
    if (!places)
        return;
    struct grid grid = choose_grid(drawing, crowd, area, places, shape);
    if ((size_t)grid.shown < places && places > crowd->total) {
        places = crowd->total;
        grid = choose_grid(drawing, crowd, area, places, shape);
    }
    const size_t hidden = places - (size_t)grid.shown;
    const int used = grid.shown + (hidden && !grid.tally_aside);
    struct rect tally = area;
    for (int i = 0; grid.shown && i < used; i++) {
        const struct rect rect = place_of(&grid, area, i, used, shape);
        tally = i < grid.shown ? (struct rect){ area.x, area.y, rect.x - area.x - 1, area.height }
                               : rect;
        if (i < grid.shown && (size_t)i < crowd->total)
            crowd_add_token(drawing, (struct token){ crowd->first[i], crowd->station, grid.size,
                                                     rect, area.x, false });
        else if (i < grid.shown)
            crowd_draw_vacancy(drawing, crowd->vacant_element, rect);
    }
    crowd_add_tally(drawing, crowd->station, hidden, tally);
}
