/* Where the columns do not fit, each station is a row: its name, its state, and who is there. */
#include "ui/tui/draw/atom.h"
#include "ui/tui/picture/drawing.h"

enum { ROW_WIDTH = 36, WIDEST_ROW = 50, WIDEST_LABEL = 24 };

static struct crowd everyone_at(const struct drawing *drawing, int station)
{
    struct crowd crowd = crowd_at(drawing, station, SIDE_INSIDE, ALL_LANES);
    crowd_extend(drawing, &crowd, SIDE_OUTSIDE);
    return crowd;
}

static void draw_label(const struct canvas *canvas, const struct scene *scene,
                       const struct station *station)
{
    const struct group *group = station->kind == STATION_BOND ? scene_latest_group(scene) : NULL;
    const struct style style = group && group->malformed
                                   ? filled(HUE_BAD)
                                   : bold(theme_element_hue(station_element(station)));
    const int x = 1 + canvas_print(canvas, 0, 0, style,
                                   "%s%s:", station->kind == STATION_CONDITION ? "asleep on " : "",
                                   station_title(scene, station).text);
    if (group)
        atom_symbols(canvas, (struct point){ x, 0 }, scene_molecule(scene), group);
    else
        canvas_print(canvas, x, 0, ink(HUE_PLAIN), "%s", station_state(scene, station).text);
}

/* Splits a row in two, and returns the part for its threads. */
static struct rect split_row(struct drawing *drawing, int index, int across, struct canvas *label)
{
    const int rows = drawing->canvas.height, width = (drawing->canvas.width + 1) / across;
    const int used = smaller(width - 1, WIDEST_ROW);
    const struct rect row = { index / rows * width + (width - 1 - used) / 2, index % rows, used,
                              1 };
    const int kept = smaller(larger(used - 15, used / 2), WIDEST_LABEL);
    *label = canvas_part(&drawing->canvas, (struct rect){ row.x, row.y, kept - 1, 1 });
    return (struct rect){ row.x + kept, row.y, row.width - kept, 1 };
}

/* If there are too few rows, stations with nobody at them give way first. */
void list_draw(struct drawing *drawing)
{
    const struct design *design = drawing->design;
    const int height = drawing->canvas.height;
    const int across =
        clamp(drawing->canvas.width / ROW_WIDTH, 1, (design->count + height - 1) / height);
    const int rows = across * height;
    int needed = 0;
    for (int i = 0; i < design->count; i++)
        needed += i == BOND_STATION || everyone_at(drawing, i).total;

    int row = 0, spare = rows - needed;
    size_t elsewhere = 0;
    struct canvas label;
    for (int turn = 0; turn < design->count * design->count; turn++) { /* column by column */
        const int station = turn % design->count;
        if (design->stations[station].column != turn / design->count)
            continue;
        const struct crowd crowd = everyone_at(drawing, station);
        if (station != BOND_STATION && !crowd.total && spare-- <= 0)
            continue;
        if (needed > rows && row == rows - 1) {
            elsewhere += crowd.total;
            continue;
        }
        const struct rect area = split_row(drawing, row++, across, &label);
        draw_label(&label, drawing->scene, &design->stations[station]);
        drawing->gates[station] = (struct point){ area.x - 2, area.y };
        canvas_fill(&drawing->canvas, area, ink(HUE_MUTED), crowd.total ? " " : "┄");
        crowd_place(drawing, &crowd, area, CROWD_QUEUE);
    }
    if (elsewhere) {
        crowd_add_tally(drawing, NO_STATION, elsewhere, split_row(drawing, row, across, &label));
        canvas_print(&label, 0, 0, bold(HUE_PLAIN), row ? "elsewhere" : "threads");
    }
}
