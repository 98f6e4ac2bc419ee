/* The column of finished groups, newest first. The first malformed one never scrolls away. */
#include <inttypes.h>

#include "ui/tui/draw/atom.h"
#include "ui/tui/draw/figure.h"
#include "ui/tui/panes/panes.h"

enum { MOST_FIGURE_ROWS = 7 };

/* The fewest rows in which the figure keeps its bonds, or else fits at all; 0 if it cannot. */
static int figure_rows(const struct scene *scene, int width)
{
    int fits = 0;
    for (int rows = 1; rows <= MOST_FIGURE_ROWS; rows++) {
        struct figure figure;
        if (!figure_plan(&figure, scene_molecule(scene), NULL, (struct rect){ 0, 0, width, rows },
                         (struct point){ atom_width(scene, ATOM_TINY), 1 }))
            continue;
        if (figure.bond_count)
            return rows;
        fits = fits ? fits : rows;
    }
    return fits;
}

static void draw_group(const struct canvas *canvas, int y, int rows, const struct scene *scene,
                       const struct group *group)
{
    const struct molecule *molecule = scene_molecule(scene);
    const struct text_line title =
        text_format(" #%" PRIu64 " %s ", group->number, group->malformed ? "malformed" : "✓");
    canvas_centre(canvas, y, group->malformed ? filled(HUE_BAD) : ink(HUE_GOOD), title.text);

    struct figure figure;
    if (!figure_plan(&figure, molecule, group, (struct rect){ 0, y + 1, canvas->width, rows },
                     (struct point){ atom_width(scene, ATOM_TINY), 1 }))
        return;
    bool filled_sockets[MAX_GROUP_SIZE];
    for (int i = 0; i < figure.size; i++)
        filled_sockets[i] = figure.members[i] >= 0;
    figure_draw(canvas, &figure, filled_sockets, ink(group->malformed ? HUE_BAD : HUE_MUTED),
                ATOM_TINY);
    for (int i = 0; i < figure.size; i++) {
        if (!filled_sockets[i])
            continue;
        const int element = (int)group->members[figure.members[i]].element;
        const char *symbol = molecule->symbol[element];
        canvas_text(canvas, figure.sockets[i].x - text_width(symbol) / 2, figure.sockets[i].y,
                    bold(group->malformed ? HUE_BAD : theme_element_hue(element)), symbol);
    }
}

void finished_draw(const struct canvas *canvas, const struct scene *scene)
{
    const struct validator *validator = scene_validator(scene);
    const struct group *malformed = validator_first_malformed(validator);
    const int rows = figure_rows(scene, canvas->width), pitch = rows + 2;
    const int room = (canvas->height + 1) / pitch;
    int shown = 0;
    for (uint64_t number = validator_group_count(validator); number > 0 && shown < room; number--) {
        const bool pinned = malformed && malformed->number < number;
        const struct group *group = validator_group(validator, number);
        if (pinned && (!group || shown == room - 1)) {
            draw_group(canvas, shown * pitch, rows, scene, malformed);
            return;
        }
        if (!group)
            return;
        if (group->count == scene_molecule(scene)->size)
            draw_group(canvas, shown++ * pitch, rows, scene, group);
    }
    if (!shown)
        canvas_centre(canvas, 1, ink(HUE_MUTED), "none yet");
}
