/* Gates, barriers and waiting areas, and the queue that leads to every station. */
#include <string.h>

#include "ui/tui/picture/drawing.h"

enum { MOST_DOTS = 6, LONGEST_TITLE = 14 };

static const struct scene_part *part_of(const struct scene *scene, const struct station *station)
{
    static const struct scene_part undeclared = { .name = "", .element = NO_ELEMENT };
    const struct scene_part *part = scene_part(scene, station->part);
    return part ? part : &undeclared;
}

struct text_line station_title(const struct scene *scene, const struct station *station)
{
    const struct scene_part *part = part_of(scene, station);
    switch (station->kind) {
    case STATION_BOND:
        return group_title(scene);
    case STATION_RETURNED:
        return text_format("returned");
    case STATION_BARRIER:
        if (design_count_kind(scene_design(scene), STATION_BARRIER) == 1)
            return text_format("barrier");
        break;
    case STATION_LOCK:
        if (design_count_kind(scene_design(scene), STATION_LOCK) == 1)
            return text_format("lock");
        break;
    case STATION_SEMAPHORE:
        if (part->role == PART_GATE && part->element != NO_ELEMENT)
            return text_format("%s gate", scene_molecule(scene)->symbol[part->element]);
        break;
    default:
        break;
    }
    return station->name[0] ? text_format("%s", station->name)
                            : text_format("line %d", station->line);
}

/* It has tripped, and only those whom it let go are inside. */
static bool is_open(const struct scene *scene, const struct station *barrier)
{
    const int index = (int)(barrier - scene_design(scene)->stations);
    return !part_of(scene, barrier)->value &&
           scene_standing(scene, index, SIDE_INSIDE, ALL_LANES, NULL, 0);
}

static struct text_line count_permits(int count)
{
    return text_format("%d permit%s", count, count == 1 ? "" : "s");
}

struct text_line station_state(const struct scene *scene, const struct station *station)
{
    const struct scene_part *part = part_of(scene, station);
    struct actor holder;
    if (scene_status(scene)->ended) /* cancelling makes no calls, so the values are stale */
        return text_format("%s", "");
    switch (station->kind) {
    case STATION_SEMAPHORE:
        return count_permits(part->value);
    case STATION_BARRIER:
        if (!is_open(scene, station))
            return text_format("%d of %d", part->value, part->size);
        return text_format(scene_sleepers(scene, station->part, NULL, 0) ? "full" : "open");
    case STATION_LOCK:
        if (scene_holders(scene, station->part, NULL, 0) > 1)
            return text_format("held by %zu readers", scene_holders(scene, station->part, NULL, 0));
        if (scene_holders(scene, station->part, &holder, 1))
            return text_format("held by %s", actor_name(scene_molecule(scene), holder).text);
        return text_format(part->value > 0 ? "free" : "held");
    default:
        return text_format("%s", "");
    }
}

struct rect fixtures_enclose(const struct canvas *canvas, struct rect rect, int least_rows,
                             const char *title, const char *brief)
{
    const bool closed = rect.height >= least_rows + 2;
    const struct canvas part = canvas_part(canvas, rect);
    canvas_box(&part, (struct rect){ 0, 0, rect.width, rect.height + !closed }, ink(HUE_PLAIN));
    const char *text = text_width(title) <= rect.width - 2 ? title : brief;
    const bool padded = text_width(text) <= rect.width - 4;
    if (*text)
        draw_centred(canvas, (struct rect){ rect.x + 1, rect.y, rect.width - 2, 1 },
                     bold(HUE_PLAIN), text_format(padded ? " %s " : "%s", text).text);
    return (struct rect){ rect.x + 1, rect.y + 1, rect.width - 2, rect.height - 1 - closed };
}

void fixtures_label_queue(const struct drawing *drawing, struct rect row, struct rect queue,
                          const char *label)
{
    if (text_width(label) <= row.width)
        canvas_text(&drawing->canvas, larger(row.x, queue.x + queue.width - text_width(label)),
                    row.y, bold(HUE_PLAIN), label);
}

void fixtures_draw_queue(struct drawing *drawing, const struct column *column, int station,
                         unsigned lanes, struct rect band)
{
    const struct rect queue = column_strip(column, STRIP_QUEUE, band);
    const struct rect arrow = column_strip(column, STRIP_ARROW, band);
    const struct crowd crowd = crowd_at(drawing, station, SIDE_OUTSIDE, queue.width ? lanes : 0);
    const int margin = arrow.width > 1, y = rect_centre(band).y;
    const int head = arrow.x + arrow.width - 1 - margin;
    const int tail = crowd.total || column == drawing->plan.columns ? arrow.x + margin : queue.x;
    canvas_fill(&drawing->canvas, (struct rect){ tail, y, head - tail, 1 }, ink(HUE_MUTED), "─");
    /* With no shaft, ▶ would read as the mark of the thread that moved last. */
    canvas_text(&drawing->canvas, head, y, ink(HUE_MUTED), head > tail ? "▶" : "→");
    crowd_place(drawing, &crowd, queue, CROWD_QUEUE);
}

/* Each element has a lane of its own if there are rows for that, and otherwise all share one. */
static int lane_count(const struct drawing *drawing, const struct station *station, int rows)
{
    const int elements = scene_molecule(drawing->scene)->elements;
    const bool fits = elements * token_extent(drawing->plan.size, 0).y <= rows;
    return fits && station_element(station) == NO_ELEMENT ? elements : 1;
}

/* The last lane takes whoever has no other. */
static unsigned lane_mask(int lane, int lanes)
{
    return lane == lanes - 1 ? ALL_LANES & ~((1U << lane) - 1) : 1U << lane;
}

static void draw_lanes(struct drawing *drawing, const struct column *column, int index,
                       struct rect band)
{
    const bool queued = column->widths[STRIP_QUEUE] > 0;
    const int lanes =
        queued ? lane_count(drawing, &drawing->design->stations[index], band.height) : 1;
    for (int lane = 0; lane < lanes; lane++)
        fixtures_draw_queue(drawing, column, index, lane_mask(lane, lanes),
                            rect_band(band, lane, lanes));
}

int gate_width(const struct scene *scene, const struct station *station, bool roomy)
{
    const struct scene_part *part = part_of(scene, station);
    const int title = text_width(station_title(scene, station).text);
    const int dots = part->initial <= MOST_DOTS ? part->initial : 0;
    if (roomy)
        return larger(clamp(title, text_width("0 permits"), LONGEST_TITLE), 2 * dots + 3);
    return larger(clamp(title, 6, 8), dots + 2);
}

/* A dot for each permit that is free, and a ring for each of its own that is out. */
static struct text_line permit_marks(const struct scene_part *part, int value, int width)
{
    const int places = larger(value, part->initial);
    if (places > width || places > MOST_DOTS)
        return text_format("%d●", value);
    struct text_line marks = text_format("%s", places ? "" : "none");
    for (int i = 0; i < places; i++)
        marks = text_format("%s%s%s", marks.text, i && 2 * places <= width ? " " : "",
                            i < value ? "●" : "○");
    return marks;
}

static void draw_gate(struct drawing *drawing, int index, struct rect rect, struct rect heading)
{
    const struct canvas *canvas = &drawing->canvas;
    const struct station *station = &drawing->design->stations[index];
    const struct scene_part *part = part_of(drawing->scene, station);
    const struct style style = bold(theme_element_hue(station_element(station)));
    const struct point centre = drawing->gates[index] = rect_centre(rect);
    const struct rect bar = { rect.x, centre.y, rect.width, 1 };
    const int reach = rect.height >= 5 && drawing->plan.size > TOKEN_BIG ? 2 : 1;
    if (reach > 1)
        canvas_box(canvas, (struct rect){ rect.x, centre.y - 1, rect.width, 3 }, style);
    canvas_text(canvas, bar.x, bar.y, style, "┤");
    canvas_text(canvas, bar.x + bar.width - 1, bar.y, style, "├");

    /* A permit counts once it has landed. */
    const int landed = larger(part->value - motion_flights_to(&drawing->picture->motion, index), 0);
    const bool stale = scene_status(drawing->scene)->ended;
    if (!stale)
        draw_centred(canvas, (struct rect){ bar.x + 1, bar.y, bar.width - 2, 1 }, style,
                     permit_marks(part, landed, bar.width - 2).text);
    if (!stale && rect.height >= 3 && text_width("0 permits") <= rect.width)
        draw_centred(canvas, rect_row(bar, reach), ink(HUE_PLAIN), count_permits(landed).text);
    draw_centred(canvas, rect.height >= 2 ? rect_row(bar, -reach) : heading, style,
                 station_title(drawing->scene, station).text);
}

/* With one row each, the first gate is named above and the last below. */
static void draw_gates(struct drawing *drawing, const struct column *column, struct rect lanes)
{
    for (int i = 0; i < column->count; i++) {
        const struct rect band = rect_band(lanes, i, column->count);
        const struct rect gate = column_strip(column, STRIP_FIXTURE, band);
        const struct rect heading = rect_row(gate, i ? gate.height : -1);
        fixtures_draw_queue(drawing, column, column->stations[i], ALL_LANES, band);
        draw_gate(drawing, column->stations[i], gate, heading);
    }
}

/* A barrier counts any thread. Its places belong to elements only if the gates see to that. */
static void place_in_barrier(struct drawing *drawing, int index, struct rect inside)
{
    const struct station *station = &drawing->design->stations[index];
    const struct scene_part *part = part_of(drawing->scene, station);
    const struct molecule *molecule = scene_molecule(drawing->scene);
    const bool gated = station->met && !station->ungated && part->size == molecule->size;
    const int lanes = gated ? lane_count(drawing, station, inside.height) : 1;
    const bool filling = scene_standing(drawing->scene, index, SIDE_INSIDE, ALL_LANES, NULL, 0) ==
                             (size_t)part->value &&
                         !scene_status(drawing->scene)->ended;
    for (int lane = 0; lane < lanes; lane++) {
        struct crowd crowd = crowd_at(drawing, index, SIDE_INSIDE, lane_mask(lane, lanes));
        if (filling)
            crowd.vacancies = (lanes > 1 ? molecule->need[0][lane] : part->size) - (int)crowd.total;
        if (lanes > 1)
            crowd.vacant_element = lane;
        crowd_place(drawing, &crowd, rect_band(inside, lane, lanes), CROWD_GATHERED);
    }
}

static struct text_line joined(const char *title, const char *state)
{
    return text_format("%s%s%s", title, *state ? ": " : "", state);
}

static void draw_barrier(struct drawing *drawing, const struct column *column, int index,
                         struct rect band)
{
    const struct station *station = &drawing->design->stations[index];
    const struct text_line title = station_title(drawing->scene, station);
    const struct text_line state = station_state(drawing->scene, station);
    struct rect box = column_strip(column, STRIP_FIXTURE, band), inside;
    if (column->count > 1) {
        inside = fixtures_enclose(&drawing->canvas, box, token_extent(drawing->plan.size, 0).y,
                                  joined(title.text, state.text).text, state.text);
    } else {
        const struct text_line heading = joined("barrier", state.text);
        const bool fits = text_width(heading.text) <= box.width;
        const char *name = strcmp(title.text, "barrier") == 0 ? "" : title.text;
        draw_centred(&drawing->canvas, rect_row(box, -1), bold(HUE_PLAIN),
                     fits ? heading.text : "barrier");
        inside = fixtures_enclose(&drawing->canvas, box, 0, fits ? name : state.text,
                                  fits ? name : state.text);
    }
    if (strcmp(state.text, "open") == 0)
        canvas_fill(&drawing->canvas,
                    (struct rect){ box.x + box.width - 1, inside.y, 1, inside.height },
                    ink(HUE_PLAIN), " ");
    draw_lanes(drawing, column, index, inside);
    place_in_barrier(drawing, index, inside);
}

/* For a station with nothing to show but who is at it. */
static void draw_area(struct drawing *drawing, const struct column *column, int index,
                      struct rect band)
{
    const struct station *station = &drawing->design->stations[index];
    const struct text_line name = station_title(drawing->scene, station);
    const struct rect box = column_strip(column, STRIP_FIXTURE, band);
    const struct rect inside = fixtures_enclose(
        &drawing->canvas, box, token_extent(drawing->plan.size, 0).y, name.text, name.text);
    if (index == column->stations[0])
        draw_centred(&drawing->canvas, rect_row(box, -1), bold(HUE_PLAIN), "waiting");
    fixtures_draw_queue(drawing, column, index, 0, inside);

    const enum spot_side side = station->kind == STATION_CONDITION ? SIDE_INSIDE : SIDE_OUTSIDE;
    const int lanes = lane_count(drawing, station, inside.height);
    const int pitch =
        token_extent(drawing->plan.size, crowd_first_name_width(drawing->scene)).x + 1;
    struct rect floor = inside;
    floor.width -= (inside.width + 1) % pitch > 0; /* a spare column keeps them off the wall */
    for (int lane = 0; lane < lanes; lane++) {
        const struct crowd crowd = crowd_at(drawing, index, side, lane_mask(lane, lanes));
        crowd_place(drawing, &crowd, rect_band(floor, lane, lanes), CROWD_QUEUE);
    }
}

void fixtures_draw_column(struct drawing *drawing, const struct column *column)
{
    const struct plan *plan = &drawing->plan;
    const struct rect body = { 0, plan->top + 1, 0, plan->rows - 1 };
    const struct rect lanes = { 0, plan->top + 2, 0, plan->rows - 3 };
    const enum station_kind kind = drawing->design->stations[column->stations[0]].kind;
    if (kind == STATION_LOCK) {
        monitor_draw(drawing, column);
        return;
    }
    const struct rect queue = column_strip(column, STRIP_QUEUE, rect_row(body, -1));
    struct rect heading = queue;
    if (kind == STATION_SEMAPHORE)
        heading.width = column_width(column);
    if (column == plan->columns)
        fixtures_label_queue(drawing, heading, queue, kind == STATION_BOND ? "arrived" : "waiting");
    if (kind == STATION_SEMAPHORE) {
        draw_gates(drawing, column, lanes);
    } else if (kind == STATION_BOND) {
        draw_lanes(drawing, column, BOND_STATION, lanes);
        group_draw(drawing, column);
    } else {
        for (int i = 0; i < column->count; i++)
            (kind == STATION_BARRIER ? draw_barrier : draw_area)(
                drawing, column, column->stations[i], rect_band(body, i, column->count));
    }
}
