/* A lock is a room with one place and a queue at its door. The counters that it guards are inside,
 * and beneath it is a bench for each of its conditions. */
#include <string.h>

#include "ui/tui/picture/drawing.h"

enum { VALUE_WIDTH = 2 };

/* Each entry is a counter, or in brief the first of an array that has one for each element. */
struct counters {
    int parts[MAX_PARTS];
    int count;
    bool brief;
};

int monitor_benches(const struct design *design, int lock, int benches[MAX_STATIONS])
{
    int count = 0;
    for (int i = 0; i < design->count; i++)
        if (design->stations[i].kind == STATION_CONDITION && design->stations[i].lock == lock)
            benches[count++] = i;
    return count;
}

/* With `all`, whatever lock guards them. */
static struct counters list_counters(const struct scene *scene, int lock, bool all, int most)
{
    struct counters counters = { .count = 0 };
    for (int pass = 0; pass == 0 || (pass == 1 && counters.count > most); pass++) {
        counters = (struct counters){ .brief = pass == 1 };
        for (int i = 0; i < scene_part_count(scene) && i < MAX_PARTS; i++) {
            const struct scene_part *part = scene_part(scene, i);
            if (part && part->role >= PART_TICKETS && !(counters.brief && part->element > 0) &&
                (all || scene_design(scene)->guards[i] == lock))
                counters.parts[counters.count++] = i;
        }
    }
    return counters;
}

/* "in[H] = 2", or in brief "in H=2 O=0". Returns the column after the room kept for it. */
static int draw_counter(const struct canvas *canvas, struct point at, const struct scene *scene,
                        int index, bool brief)
{
    const struct scene_part *part = scene_part(scene, index);
    const struct molecule *molecule = scene_molecule(scene);
    if (!brief || part->element == NO_ELEMENT) {
        const int x = canvas_print(canvas, at.x, at.y, ink(HUE_PLAIN), "%s = ", part->name);
        canvas_print(canvas, x, at.y, bold(theme_element_hue(part->element)), "%d", part->value);
        return x + larger(VALUE_WIDTH, snprintf(NULL, 0, "%d", part->value));
    }
    int x = 1 + canvas_print(canvas, at.x, at.y, ink(HUE_PLAIN), "%.*s",
                             (int)strcspn(part->name, "["), part->name);
    for (int element = 0; element < molecule->elements; element++) {
        part = scene_part(scene, index + element);
        if (part)
            x = canvas_print(canvas, x, at.y, bold(theme_element_hue(element)), "%s=%d ",
                             molecule->symbol[element], part->value);
    }
    return x;
}

static int counter_width(const struct scene *scene, int index, bool brief)
{
    const struct scene_part *part = scene_part(scene, index);
    const struct molecule *molecule = scene_molecule(scene);
    if (!brief || part->element == NO_ELEMENT)
        return text_width(part->name) + text_width(" = ") + VALUE_WIDTH;
    int width = (int)strcspn(part->name, "[") + 1;
    for (int element = 0; element < molecule->elements; element++)
        width += text_width(molecule->symbol[element]) + text_width("=0 ");
    return width;
}

struct counter_block monitor_counters(const struct scene *scene, int lock, int most_rows)
{
    const struct counters counters = list_counters(scene, lock, false, most_rows);
    struct counter_block block = { counters.count, 0 };
    for (int i = 0; i < counters.count; i++)
        block.width = larger(block.width, counter_width(scene, counters.parts[i], counters.brief));
    return block;
}

bool monitor_has_loose_counters(const struct scene *scene, bool counters_in_rooms)
{
    return list_counters(scene, NO_STATION, !counters_in_rooms, MAX_PARTS).count > 0;
}

int monitor_draw_loose_counters(const struct drawing *drawing, struct point at)
{
    enum { MOST_IN_FULL = 4 };
    const struct counters counters =
        list_counters(drawing->scene, NO_STATION, !drawing->plan.counters_in_rooms, MOST_IN_FULL);
    for (int i = 0; i < counters.count; i++)
        at.x =
            2 + draw_counter(&drawing->canvas, at, drawing->scene, counters.parts[i], counters.brief);
    return at.x;
}

/* A holder that has gone on to another station leaves its name in the room. */
static void place_holder(struct drawing *drawing, int lock, struct rect area)
{
    const struct crowd crowd = crowd_at(drawing, lock, SIDE_INSIDE, ALL_LANES);
    crowd_place(drawing, &crowd, area, CROWD_GATHERED);
    if (crowd.total)
        return;
    struct actor holder = NOBODY;
    scene_holders(drawing->scene, drawing->design->stations[lock].part, &holder, 1);
    const struct actor_name name = actor_name(scene_molecule(drawing->scene), holder);
    const struct point token =
        token_extent(drawing->plan.size, crowd_first_name_width(drawing->scene));
    const struct rect place = { area.x + (area.width - token.x) / 2,
                                area.y + (area.height - token.y) / 2, token.x, token.y };
    token_draw_vacancy(&drawing->canvas, place, theme_element_hue(holder.element),
                       holder.number ? name.text : "");
}

static void draw_room(struct drawing *drawing, int lock, struct rect box, int counter_rows)
{
    const struct scene *scene = drawing->scene;
    const struct station *station = &drawing->design->stations[lock];
    const struct text_line title = station_title(scene, station);
    const struct text_line state = station_state(scene, station);
    const struct text_line full =
        text_format("%s%s%s", title.text, state.text[0] ? ": " : "", state.text);
    struct text_line brief = text_format("%s: %.4s", title.text, state.text);
    if (!state.text[0] || text_width(brief.text) > box.width - 2)
        brief = title;
    struct rect inside = fixtures_enclose(&drawing->canvas, box, 0, full.text, brief.text);

    if (drawing->plan.counters_in_rooms) {
        const struct counters counters = list_counters(scene, lock, false, counter_rows);
        const int width = monitor_counters(scene, lock, counter_rows).width;
        const struct canvas board = canvas_part(
            &drawing->canvas, (struct rect){ inside.x + inside.width - width,
                                             inside.y + (inside.height - counters.count) / 2, width,
                                             counters.count });
        for (int i = 0; i < counters.count; i++)
            draw_counter(&board, (struct point){ 0, i }, scene, counters.parts[i], counters.brief);
        inside.width -= width;
    }
    place_holder(drawing, lock, inside);
}

static void draw_bench(struct drawing *drawing, int index, struct rect rect)
{
    const struct text_line name = station_title(drawing->scene, &drawing->design->stations[index]);
    const struct rect inside =
        fixtures_enclose(&drawing->canvas, rect, token_extent(drawing->plan.size, 0).y,
                         text_format("asleep on %s", name.text).text, name.text);
    const struct crowd crowd = crowd_at(drawing, index, SIDE_INSIDE, ALL_LANES);
    crowd_place(drawing, &crowd, inside, CROWD_QUEUE);
}

void monitor_draw(struct drawing *drawing, const struct column *column)
{
    const struct plan *plan = &drawing->plan;
    const int lock = column->stations[0], height = token_extent(plan->size, 0).y;
    int benches[MAX_STATIONS];
    const int count = monitor_benches(drawing->design, lock, benches);
    const int most_inside = larger(height, plan->rows - 2 - (count ? height + 1 : 0));
    int inside = height;
    if (plan->counters_in_rooms)
        inside = larger(inside, monitor_counters(drawing->scene, lock, most_inside).rows);

    const int top = plan->top + (count ? 0 : (plan->rows - inside - 1) / 2);
    const struct rect band = { 0, top, 0, inside + 2 };
    const struct rect room = column_strip(column, STRIP_FIXTURE, band);
    const struct rect door = column_strip(column, STRIP_QUEUE, band);
    if (door.width >= text_width("waiting"))
        canvas_text(&drawing->canvas, door.x + door.width - text_width("waiting"), top,
                    bold(HUE_PLAIN), "waiting");
    draw_room(drawing, lock, room, most_inside);
    fixtures_draw_queue(drawing, column, lock, ALL_LANES,
                        height == 1 && inside == 1 ? (struct rect){ 0, top + 1, 0, 2 }
                                                   : (struct rect){ 0, top + 1, 0, inside });
    if (!count)
        return;

    const int width = column_width(column), below = top + room.height;
    for (int i = 0; i < count; i++)
        draw_bench(drawing, benches[i],
                   (struct rect){ column->x + width * i / count, below, width / count,
                                  plan->top + plan->rows - below });
    canvas_text(&drawing->canvas, rect_centre(room).x, below - 1, bold(HUE_PLAIN), "▼");
    if (height > 1 || inside > 1)
        canvas_text(&drawing->canvas, door.x + larger(door.width - 7, 0), below - 1,
                    ink(HUE_PLAIN), door.width >= 7 ? "▲ woken" : "  ▲");
}
