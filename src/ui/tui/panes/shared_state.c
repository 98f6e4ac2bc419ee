/* Locks, conditions, counters and further barriers, each in a cell that never moves. */
#include <string.h>

#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/reactor_layout.h"

enum { MOST_ROWS = 3, NAMES_ASKED = 8 };

static bool same_family(const struct scene_part *a, const struct scene_part *b)
{
    return a->element != NO_ELEMENT && b->element != NO_ELEMENT && a->role == b->role &&
           strncmp(a->name, b->name, strcspn(a->name, "[") + 1) == 0;
}

/* The parts that get a cell. An array with an entry per element shares that of its first. */
static int list_parts(const struct scene *scene, int indexes[MAX_PARTS])
{
    int count = 0;
    for (int index = 0; index < scene_part_count(scene); index++) {
        const struct scene_part *part = scene_part(scene, index);
        if (!part || index == reactor_barrier(scene) ||
            (part->element != NO_ELEMENT && index == reactor_gate(scene, part->element)))
            continue;
        int earlier = 0;
        while (earlier < count && !same_family(scene_part(scene, indexes[earlier]), part))
            earlier++;
        if (earlier == count)
            indexes[count++] = index;
    }
    return count;
}

/* The columns that a cell needs for its name and its usual contents. */
static int cell_width(const struct scene *scene, int index)
{
    static const int contents[] = {
        [PART_GATE] = 10,      [PART_SEMAPHORE] = 10, [PART_LOCK] = 17,
        [PART_CONDITION] = 19, [PART_BARRIER] = 22,   [PART_TICKETS] = 3,
        [PART_INSIDE] = 3,     [PART_QUEUE] = 3,      [PART_COUNTER] = 3,
    };
    const struct scene_part *part = scene_part(scene, index);
    if (part->element == NO_ELEMENT)
        return text_width(part->name) + contents[part->role] + 1;
    const int entry = atom_width(scene, ATOM_TINY) + (part->role == PART_BARRIER ? 7 : 4);
    return text_width(reactor_part_family(part).text) + scene_molecule(scene)->elements * entry + 3;
}

/* A row's cells, and the columns that they leave over. */
struct row {
    int count, spare;
};

static struct row fill_row(const struct scene *scene, const int *indexes, int count, int width)
{
    struct row row = { 0, width - 1 };
    while (row.count < count && (!row.count || cell_width(scene, indexes[row.count]) <= row.spare))
        row.spare -= cell_width(scene, indexes[row.count++]);
    return row;
}

static int count_rows(const struct scene *scene, const int *indexes, int count, int width)
{
    int rows = 0;
    for (int done = 0; done < count; rows++)
        done += fill_row(scene, indexes + done, count - done, width).count;
    return rows;
}

/* The least width that takes no more rows, so that the rows come out about equally full. */
static int even_width(const struct scene *scene, const int *indexes, int count, int width)
{
    const int rows = count_rows(scene, indexes, count, width);
    while (rows > 1 && rows <= MOST_ROWS && width > 1 &&
           count_rows(scene, indexes, count, width - 1) == rows)
        width--;
    return width;
}

int shared_state_rows(const struct scene *scene, int width)
{
    int indexes[MAX_PARTS];
    const int count = list_parts(scene, indexes);
    return clamp(count_rows(scene, indexes, count, width), 1, MOST_ROWS);
}

static int draw_value(const struct canvas *cell, int x, const struct scene *scene, int index)
{
    const struct scene_part *part = scene_part(scene, index);
    const struct style style = bold(theme_element_hue(part->element));
    struct actor holder;
    switch (part->role) {
    case PART_LOCK:
        if (part->value > 0)
            return canvas_text(cell, x, 0, ink(HUE_GOOD), "free");
        x = canvas_text(cell, x, 0, bold(HUE_WARNING), "held");
        if (!scene_holders(scene, index, &holder, 1))
            return x;
        x = canvas_text(cell, x, 0, ink(HUE_PLAIN), " by ");
        return atom_names(cell, (struct point){ x, 0 }, scene, &holder, 1, 1);
    case PART_CONDITION:
        return canvas_print(cell, x, 0, style, "%zu", scene_sleepers(scene, index, NULL, 0));
    case PART_BARRIER:
        return canvas_print(cell, x, 0, style, "%d/%d", part->value, part->size);
    default:
        return canvas_print(cell, x, 0, style, "%d", part->value);
    }
}

static void draw_family(const struct canvas *cell, const struct scene *scene, int first)
{
    const struct scene_part *head = scene_part(scene, first);
    int x = canvas_print(cell, 0, 0, ink(HUE_MUTED), "%s", reactor_part_family(head).text);
    for (int index = first; index < scene_part_count(scene); index++) {
        const struct scene_part *part = scene_part(scene, index);
        if (!part || !same_family(head, part))
            continue;
        x = canvas_print(cell, x + 1, 0, ink(theme_element_hue(part->element)),
                         "%s:", scene_molecule(scene)->symbol[part->element]);
        x = draw_value(cell, x, scene, index);
    }
    if (head->role == PART_CONDITION)
        canvas_print(cell, x + 1, 0, ink(HUE_PLAIN), "asleep");
}

static void draw_single(const struct canvas *cell, const struct scene *scene, int index)
{
    const struct scene_part *part = scene_part(scene, index);
    struct actor sleepers[NAMES_ASKED];
    const size_t asleep = scene_sleepers(scene, index, sleepers, NAMES_ASKED);
    const bool condition = part->role == PART_CONDITION;
    const bool unclear = part->role == PART_BARRIER && !strstr(part->name, "barrier");
    int x = canvas_print(cell, 0, 0, ink(HUE_MUTED), "%s%s%s", condition ? "asleep on " : "",
                         part->name, unclear ? " barrier" : "");
    if (condition)
        x = canvas_text(cell, x, 0, ink(HUE_MUTED), asleep ? ":" : ": nobody");
    else
        x = draw_value(cell, x + 1, scene, index);
    if (!asleep)
        return;
    if (!condition)
        x = canvas_text(cell, x + 1, 0, ink(HUE_MUTED), "←");
    atom_names(cell, (struct point){ x + 1, 0 }, scene, sleepers, NAMES_ASKED, asleep);
}

void shared_state_draw(const struct canvas *canvas, const struct scene *scene)
{
    int indexes[MAX_PARTS];
    const int count = list_parts(scene, indexes);
    const int even = even_width(scene, indexes, count, canvas->width);
    for (int y = 0, done = 0; y < canvas->height && done < count; y++) {
        const struct row row = fill_row(scene, indexes + done, count - done, even);
        const int spare = row.spare + canvas->width - even;
        for (int i = 0, x = 1; i < row.count; i++, done++) {
            const int width = cell_width(scene, indexes[done]) + spare / row.count;
            const struct canvas cell = canvas_part(canvas, (struct rect){ x, y, width - 1, 1 });
            x += width;
            if (y == canvas->height - 1 && i == row.count - 1 && done + 1 < count)
                canvas_print(&cell, 0, 0, ink(HUE_MUTED), "+%d more", count - done);
            else if (scene_part(scene, indexes[done])->element != NO_ELEMENT)
                draw_family(&cell, scene, indexes[done]);
            else
                draw_single(&cell, scene, indexes[done]);
        }
    }
}
