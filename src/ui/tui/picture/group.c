/* The latest group: its heading, its figure, and beneath it the threads that have no seat in it. */
#include <inttypes.h>
#include <string.h>

#include "ui/tui/picture/drawing.h"

static bool is_whole(const struct scene *scene, const struct group *group)
{
    return group && group->count == scene_molecule(scene)->size;
}

struct text_line group_title(const struct scene *scene)
{
    const struct group *group = scene_latest_group(scene);
    const char *word = scene_words(scene)->group;
    if (!group)
        return text_format("%s", strcmp(word, "molecule") == 0 ? "bonding" : word);
    if (group->malformed)
        return text_format("✗ malformed");
    return text_format("%s %" PRIu64 "%s", word, group->number, is_whole(scene, group) ? " ✓" : "");
}

static void draw_heading(const struct drawing *drawing, struct rect row, const struct group *group)
{
    const struct canvas part = canvas_part(&drawing->canvas, row);
    const bool whole = is_whole(drawing->scene, group);
    struct text_line title = group_title(drawing->scene);
    struct style style = bold(whole ? HUE_GOOD : HUE_PLAIN);
    if (group && group->malformed) {
        style = filled(HUE_BAD);
        canvas_clear(&part, style);
    }
    if (group && text_width(title.text) > row.width)
        title = group->malformed ? text_format("malformed")
                                 : text_format("#%" PRIu64 "%s", group->number, whole ? " ✓" : "");
    canvas_centre(&part, 0, style, title.text);
}

static bool stands_here(const struct scene *scene, struct actor actor)
{
    const struct spot spot = scene_spot(scene, actor);
    return spot.station == BOND_STATION && spot.side == SIDE_INSIDE;
}

/* A member with no seat of its own element takes the last free one. */
static void assign_seats(const struct figure *figure, int size, const struct group *group,
                         int members[MAX_GROUP_SIZE])
{
    for (int seat = 0; seat < size; seat++)
        members[seat] = -1;
    for (int i = 0; group && i < group->count; i++) {
        int chosen = 0;
        for (int seat = 0; seat < size; seat++) {
            if (members[seat] >= 0)
                continue;
            chosen = seat;
            if (figure->elements[seat] == group->members[i].element ||
                figure->elements[seat] == NO_ELEMENT)
                break;
        }
        members[chosen] = i;
    }
}

/* A bond appears as the atoms at both of its ends land. A malformed group has none. */
static void draw_bonds(const struct drawing *drawing, const struct figure *figure,
                       struct point corner, const bool *landed, bool malformed)
{
    for (int i = 0; i < figure->bond_count; i++) {
        const struct figure_bond *bond = &figure->bonds[i];
        struct rect stroke = bond->stroke;
        stroke.x += corner.x;
        stroke.y += corner.y;
        if (landed[bond->from] && landed[bond->to])
            canvas_fill(&drawing->canvas, stroke, bold(malformed ? HUE_BAD : HUE_PLAIN),
                        malformed ? "✗" : bond->glyph);
    }
}

/* Where a barrier already shows the empty places, a dot is enough. */
static void draw_empty_seat(const struct drawing *drawing, struct rect rect, int element)
{
    if (rect.height > 1 && !design_count_kind(drawing->design, STATION_BARRIER))
        crowd_draw_vacancy(drawing, element, rect);
    else
        token_draw_vacancy(&drawing->canvas, rect_row(rect, rect.height / 2), HUE_PLAIN, "·");
}

/* Returns how many threads it placed. */
static size_t draw_figure(struct drawing *drawing, const struct figure *figure,
                          enum token_size size, struct rect area, const struct group *group)
{
    const struct scene *scene = drawing->scene;
    const struct molecule *molecule = scene_molecule(scene);
    const struct point corner = { area.x + (area.width - figure->extent.x) / 2,
                                  area.y + (area.height - figure->extent.y) / 2 };
    const bool malformed = group && group->malformed;
    vehicle_draw(&drawing->canvas, figure->vehicle,
                 (struct rect){ corner.x, corner.y, figure->extent.x, figure->extent.y },
                 bold(malformed ? HUE_BAD : HUE_PLAIN));

    int members[MAX_GROUP_SIZE];
    bool landed[MAX_GROUP_SIZE] = { false };
    size_t placed = 0;
    assign_seats(figure, molecule->size, group, members);
    for (int i = 0; i < molecule->size; i++) {
        struct rect rect = figure->seats[i];
        rect.x += corner.x;
        rect.y += corner.y;
        if (!group || members[i] < 0) {
            draw_empty_seat(drawing, rect, figure->elements[i]);
            continue;
        }
        const struct actor actor = group->members[members[i]];
        const bool wrong =
            figure->elements[i] != NO_ELEMENT && figure->elements[i] != actor.element;
        const struct token token = { actor, BOND_STATION, size, rect, rect.x, wrong };
        landed[i] = true;
        if (stands_here(scene, actor) && !picture_has_token(drawing->picture, actor) &&
            crowd_add_token(drawing, token)) {
            landed[i] = point_same(picture_move(drawing->picture, &token), rect_centre(rect));
            placed++;
        } else {
            token_draw_absent(&drawing->canvas, scene, &token);
        }
    }
    draw_bonds(drawing, figure, corner, landed, malformed);
    return placed;
}

static size_t draw_largest_figure(struct drawing *drawing, struct rect area,
                                  const struct group *group)
{
    const struct molecule *molecule = scene_molecule(drawing->scene);
    int names = crowd_first_name_width(drawing->scene);
    for (int i = 0; group && i < group->count; i++)
        names = larger(names, text_width(actor_name(molecule, group->members[i]).text));
    struct figure figure;
    for (int size = (int)drawing->plan.size; size >= TOKEN_SYMBOL; size--)
        if (figure_plan(&figure, drawing->scene, token_extent((enum token_size)size, names),
                        area.height) &&
            figure.extent.x <= area.width)
            return draw_figure(drawing, &figure, (enum token_size)size, area, group);
    draw_centred(&drawing->canvas, rect_row(area, area.height / 2), bold(HUE_PLAIN),
                 text_format("%d of %d", group ? group->count : 0, molecule->size).text);
    return 0;
}

/* Threads of earlier groups, any that releases others, and with no queue those about to bond. */
static struct crowd unseated(const struct drawing *drawing, size_t seated, bool has_queue)
{
    struct actor all[MAX_GROUP_SIZE + CROWD_SHOWN];
    const size_t most = seated + CROWD_SHOWN;
    const size_t total =
        scene_standing(drawing->scene, BOND_STATION, SIDE_INSIDE, ALL_LANES, all, most);
    struct crowd crowd = { .station = BOND_STATION, .total = total - seated };
    for (size_t i = 0, kept = 0; i < total && i < most && kept < CROWD_SHOWN; i++)
        if (!picture_has_token(drawing->picture, all[i]))
            crowd.first[kept++] = all[i];
    if (!has_queue)
        crowd_extend(drawing, &crowd, SIDE_OUTSIDE);
    return crowd;
}

static void place_unseated(struct drawing *drawing, const struct crowd *crowd, struct rect row,
                           const struct group *group)
{
    bool bonding = false, earlier = false, unbonded = false;
    for (size_t i = 0; group && i < crowd->total && i < CROWD_SHOWN; i++) {
        const struct scene_thread *thread = scene_thread(drawing->scene, crowd->first[i]);
        unbonded |= !thread->group;
        earlier |= thread->group && thread->group != group->number;
        bonding |= thread->place == PLACE_BONDING && thread->group != group->number;
    }
    /* A label must be true of all. */
    const char *label = bonding ? "still bonding " : earlier ? "leaving " : "";
    if (unbonded)
        label = bonding ? "✗ " : "";
    const int tokens = (int)smaller((int)crowd->total, 3) * 5 - 1;
    if (text_width(label) + tokens > row.width)
        label = bonding ? "✗ " : "";
    if (text_width(label) + tokens <= row.width && *label) {
        row.x += (row.width - text_width(label) - tokens) / 2;
        row.x = canvas_text(&drawing->canvas, row.x, row.y,
                            bonding ? bold(HUE_BAD) : ink(HUE_PLAIN), label);
        row.width = tokens;
    }
    crowd_place(drawing, crowd, row, CROWD_GATHERED);
}

static void draw_caption(const struct drawing *drawing, struct rect row, const struct group *group)
{
    const struct scene *scene = drawing->scene;
    const struct molecule *molecule = scene_molecule(scene);
    const struct canvas part = canvas_part(&drawing->canvas, row);
    if (group && group->malformed) {
        canvas_clear(&part, filled(HUE_BAD));
        if (molecule->compositions == 1)
            canvas_centre(
                &part, 0, filled(HUE_BAD),
                text_format("not %s", molecule_formula(molecule, 0, FORMULA_SUBSCRIPTS).text).text);
    } else if (is_whole(scene, group) && scene_status(scene)->led == group->number) {
        canvas_centre(&part, 0, filled(HUE_GOOD),
                      text_format(" %s ", scene_leading(scene).text).text);
    }
}

void group_draw(struct drawing *drawing, const struct column *column)
{
    const struct group *group = scene_latest_group(drawing->scene);
    const struct rect area =
        column_strip(column, STRIP_FIXTURE,
                     (struct rect){ 0, drawing->plan.top + 1, 0, drawing->plan.rows - 2 });
    draw_heading(drawing, rect_row(area, -1), group);
    const struct crowd others = unseated(drawing, draw_largest_figure(drawing, area, group),
                                         column->widths[STRIP_QUEUE] > 0);
    const int left = column == drawing->plan.columns ? area.x : column->x;
    const bool last = column == &drawing->plan.columns[drawing->plan.column_count - 1];
    const int right = last ? drawing->canvas.width : area.x + area.width;
    if (others.total)
        place_unseated(drawing, &others,
                       (struct rect){ left, area.y + area.height, right - left, 1 }, group);
    else
        draw_caption(drawing, rect_row(area, area.height), group);
}
