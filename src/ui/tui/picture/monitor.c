/* A lock is a room with one place and a queue at its door. The counters that it guards are inside,
 * and beneath it is a bench for each of its conditions. */
#include <string.h>

#include "ui/tui/picture/drawing.h"

enum { VALUE_WIDTH = 2, MOST_LOOSE_IN_FULL = 4 };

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
            if (part && role_is_counter(part->role) && !(counters.brief && part->element > 0) &&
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
            x = 1 + canvas_print(canvas, x, at.y, bold(theme_element_hue(element)), "%s=%d",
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

static struct counters counters_in_room(const struct scene *scene, const struct plan *plan,
                                        int lock)
{
    int benches[MAX_STATIONS];
    const int height = token_extent(plan->size, 0).y;
    const int bench_rows = monitor_benches(scene_design(scene), lock, benches) ? height + 1 : 0;
    if (plan->counters == COUNTERS_LOOSE)
        return (struct counters){ .count = 0 };
    return list_counters(scene, lock, false,
                         plan->counters == COUNTERS_BRIEF ? 0 : plan->rows - 2 - bench_rows);
}

struct counter_block monitor_counters(const struct scene *scene, const struct plan *plan, int lock)
{
    const struct counters counters = counters_in_room(scene, plan, lock);
    struct counter_block block = { counters.count, 0 };
    for (int i = 0; i < counters.count; i++)
        block.width = larger(block.width, counter_width(scene, counters.parts[i], counters.brief));
    return block;
}

static struct counters loose_counters(const struct scene *scene, const struct plan *plan)
{
    return list_counters(scene, NO_STATION, plan->counters == COUNTERS_LOOSE, MOST_LOOSE_IN_FULL);
}

bool monitor_has_loose_counters(const struct scene *scene, const struct plan *plan)
{
    return loose_counters(scene, plan).count > 0;
}

int monitor_draw_loose_counters(const struct drawing *drawing, const struct canvas *row, int x)
{
    const struct counters counters = loose_counters(drawing->scene, &drawing->plan);
    for (int i = 0; i < counters.count; i++) {
        if (x + counter_width(drawing->scene, counters.parts[i], counters.brief) > row->width) {
            canvas_text(row, smaller(x, row->width - 1), 0, ink(HUE_PLAIN), "…");
            return row->width;
        }
        x = 2 + draw_counter(row, (struct point){ x, 0 }, drawing->scene, counters.parts[i],
                             counters.brief);
    }
    return x;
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

static void draw_room(struct drawing *drawing, int lock, struct rect box)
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

    const struct counters counters = counters_in_room(scene, &drawing->plan, lock);
    const struct canvas ruler = canvas_part(&drawing->canvas, (struct rect){ 0, 0, box.width, 0 });
    const int planned = monitor_counters(scene, &drawing->plan, lock).width;
    const int widest =
        inside.width - token_extent(drawing->plan.size, crowd_first_name_width(scene) + 1).x;
    int width = planned; /* long numbers may take what the holder leaves */
    for (int i = 0; i < counters.count; i++)
        width = larger(width, smaller(widest, draw_counter(&ruler, (struct point){ 0, 0 }, scene,
                                                           counters.parts[i], counters.brief)));
    inside.width -= width;
    const struct canvas board = canvas_part(
        &drawing->canvas,
        (struct rect){ inside.x + inside.width, inside.y + (inside.height - counters.count) / 2,
                       width, counters.count });
    for (int i = 0; i < counters.count; i++)
        draw_counter(&board, (struct point){ 0, i }, scene, counters.parts[i], counters.brief);
    place_holder(drawing, lock, inside);
}

static void draw_bench(struct drawing *drawing, int index, struct rect rect)
{
    const struct text_line name = station_title(drawing->scene, &drawing->design->stations[index]);
    const struct text_line title = text_format("asleep on %s", name.text);
    const bool fits = text_width(title.text) + 4 <= rect.width; /* clear of the arrow */
    const struct rect inside =
        fixtures_enclose(&drawing->canvas, rect, token_extent(drawing->plan.size, 0).y,
                         fits ? title.text : name.text, name.text);
    const struct crowd crowd = crowd_at(drawing, index, SIDE_INSIDE, ALL_LANES);
    crowd_place(drawing, &crowd, inside, CROWD_QUEUE);
}

void monitor_draw(struct drawing *drawing, const struct column *column)
{
    const struct plan *plan = &drawing->plan;
    const int lock = column->stations[0], height = token_extent(plan->size, 0).y;
    int benches[MAX_STATIONS];
    const int count = monitor_benches(drawing->design, lock, benches);
    const int inside = larger(height, monitor_counters(drawing->scene, plan, lock).rows);
    const int top = plan->top + (count ? 0 : (plan->rows - inside - 1) / 2);
    const struct rect band = { 0, top, 0, inside + 2 };
    const struct rect room = column_strip(column, STRIP_FIXTURE, band);
    const struct rect door = column_strip(column, STRIP_QUEUE, band);
    fixtures_label_queue(drawing, (struct rect){ door.x, top, room.x - door.x, 1 }, door,
                         "waiting");
    draw_room(drawing, lock, room);
    fixtures_draw_queue(drawing, column, lock, ALL_LANES,
                        (struct rect){ 0, top + 1, 0, larger(inside, 2) });
    if (!count)
        return;

    const int width = column_width(column), below = top + room.height;
    for (int i = 0; i < count; i++)
        draw_bench(drawing, benches[i],
                   (struct rect){ column->x + width * i / count, below, width / count,
                                  plan->top + plan->rows - below });
    canvas_text(&drawing->canvas, rect_centre(room).x, below - 1, bold(HUE_PLAIN), "▼");
    canvas_text(&drawing->canvas, column->x + 1, below, bold(HUE_PLAIN), "▲");
}
