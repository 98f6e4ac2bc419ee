/* Locks, conditions, counters and started threads, each in a cell that never moves. */
#include <string.h>

#include "base/memory.h"
#include "tui/panes.h"
#include "tui/vessel.h"

enum { CELL_WIDTH = 25, NAMES_ASKED = 8 };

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
        if (!part || index == vessel_barrier(scene) ||
            (part->element != NO_ELEMENT && index == vessel_gate(scene, part->element)))
            continue;
        int earlier = 0;
        while (earlier < count && !same_family(scene_part(scene, indexes[earlier]), part))
            earlier++;
        if (earlier == count)
            indexes[count++] = index;
    }
    return count;
}

static int columns_in(int width)
{
    return larger(1, (width - 1) / CELL_WIDTH);
}

int shelf_rows(const struct scene *scene, int width, bool big)
{
    int indexes[MAX_PARTS];
    const int cells = list_parts(scene, indexes) + (scene_started(scene, NULL, 0) > 0);
    return smaller((cells + columns_in(width) - 1) / columns_in(width), big ? 4 : 3);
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
    int x = canvas_print(cell, 0, 0, ink(HUE_MUTED), "%s", vessel_part_family(head).text);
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
    if (!condition || !asleep)
        x = draw_value(cell, x + 1, scene, index);
    if (!asleep)
        return;
    if (part->role == PART_LOCK)
        x = canvas_text(cell, x + 1, 0, ink(HUE_MUTED), "←");
    atom_names(cell, (struct point){ x + 1, 0 }, scene, sleepers, NAMES_ASKED, asleep);
}

static void draw_started(const struct canvas *cell, const struct scene *scene)
{
    struct actor threads[NAMES_ASKED];
    const size_t count = scene_started(scene, threads, ARRAY_LEN(threads));
    int x = canvas_text(cell, 0, 0, ink(HUE_MUTED), "background ");
    x = atom_names(cell, (struct point){ x, 0 }, scene, threads, ARRAY_LEN(threads), count);
    const struct scene_thread *only = count == 1 ? scene_thread(scene, threads[0]) : NULL;
    if (only)
        canvas_print(cell, x + 1, 0, ink(HUE_PLAIN), only->asleep ? "asleep" : "awake");
}

void shelf_draw(const struct canvas *canvas, const struct scene *scene)
{
    int indexes[MAX_PARTS];
    const int parts = list_parts(scene, indexes), started = scene_started(scene, NULL, 0) > 0;
    const int cells = started + parts, columns = smaller(columns_in(canvas->width), cells);
    const int room = columns * canvas->height;
    for (int i = 0; i < smaller(cells, room); i++) {
        const int pitch = (canvas->width - 1) / columns;
        const struct canvas cell = canvas_part(
            canvas, (struct rect){ 1 + i % columns * pitch, i / columns, pitch - 1, 1 });
        if (i == room - 1 && cells > room)
            canvas_print(&cell, 0, 0, ink(HUE_MUTED), "and %d more", cells - i);
        else if (i < started)
            draw_started(&cell, scene);
        else if (scene_part(scene, indexes[i - started])->element != NO_ELEMENT)
            draw_family(&cell, scene, indexes[i - started]);
        else
            draw_single(&cell, scene, indexes[i - started]);
    }
}
