/* Where each atom stands in the reactor. Only as many are asked for as can be shown. */
#include <inttypes.h>

#include "base/duration.h"
#include "ui/tui/draw/figure.h"
#include "ui/tui/panes/reactor_layout.h"

enum { MOST_IN_ROW = MAX_GROUP_SIZE };

static struct atom_look look_of(const struct reactor_layout *layout, struct actor actor,
                                enum atom_size size)
{
    return (struct atom_look){ size, .picked = actor_same(actor, layout->picked) &&
                                               scene_thread(layout->scene, actor) };
}

static void draw_moving(const struct reactor_layout *layout, struct actor actor,
                        struct point target, struct point entry, enum atom_size size)
{
    atom_draw(&layout->canvas, motion_place(layout->motion, actor, target, entry),
              layout->scene, actor, look_of(layout, actor, size));
}

static int count_width(size_t count)
{
    return snprintf(NULL, 0, "+%zu ", count);
}

/* "2.4s", or "31s 5×" for an atom that has been overtaken. Nothing for one that has just come. */
static struct text_line caption(const struct reactor_layout *layout, struct actor actor)
{
    const struct scene_fairness fairness = scene_fairness(layout->scene, actor);
    const double seconds = (double)fairness.waited / SECOND;
    if (!layout->captioned || (seconds < 0.05 && !fairness.overtaken))
        return (struct text_line){ "" };
    if (!fairness.overtaken)
        return text_format("%.*fs", seconds < 9.95, seconds);
    return text_format("%.*fs %" PRIu64 "×", seconds < 9.95, seconds, fairness.overtaken);
}

static void draw_caption(const struct reactor_layout *layout, struct actor actor, struct point at)
{
    const struct text_line line = caption(layout, actor);
    canvas_text(&layout->canvas, at.x - text_width(line.text) / 2,
                at.y + atom_height(layout->size) / 2 + 1,
                scene_fairness(layout->scene, actor).overtaken ? bold(HUE_WARNING) : ink(HUE_MUTED),
                line.text);
}

/* The oldest stands at the gate, and those that do not fit are a count at the back. */
static void draw_queue(const struct reactor_layout *layout, int element)
{
    struct actor actors[MOST_IN_ROW];
    const size_t total = scene_atoms(layout->scene, element, PLACE_WAITING, actors, MOST_IN_ROW);
    if (!total)
        return;
    const struct rect area = layout->queue;
    const int y = layout->lanes[element];

    /* The oldest has waited longest and been overtaken most, so its caption is the widest. */
    const int gap = layout->captioned && scene_fairness(layout->scene, actors[0]).overtaken;
    const int width = larger(atom_width(layout->scene, layout->size),
                             text_width(caption(layout, actors[0]).text) + gap);
    int shown = smaller((int)total, MOST_IN_ROW);
    if (shown * (width + 1) - 1 > area.width || total > MOST_IN_ROW)
        shown = clamp((area.width + 1 - count_width(total)) / (width + 1), 0, shown);

    const int end = area.x + area.width + 1;
    const size_t hidden = total - (size_t)shown;
    if (hidden)
        canvas_print(&layout->canvas, end - shown * (width + 1) - count_width(hidden), y,
                     bold(theme_element_hue(element)), "+%zu", hidden);
    for (int i = shown - 1; i >= 0; i--) {
        const struct point at = { end - (i + 1) * (width + 1) + width / 2, y };
        draw_caption(layout, actors[i], at);
        draw_moving(layout, actors[i], at, (struct point){ area.x + width / 2, y }, layout->size);
    }
}

/* Evenly spaced places in a row, for the largest atoms of which enough fit. */
struct atom_row {
    enum atom_size size;
    int places, first, pitch; /* `places` is fewer than asked for if even symbols do not fit */
};

static struct atom_row plan_row(const struct reactor_layout *layout, struct rect area, int places,
                                enum atom_size size)
{
    while (size > ATOM_TINY && places * atom_width(layout->scene, size) > area.width)
        size--;
    const int width = atom_width(layout->scene, size);
    places = smaller(places, area.width / width);
    const int gap = places > 1 ? clamp((area.width - places * width) / (places + 1), 0, 2) : 0;
    const int used = places * (width + gap) - gap;
    return (struct atom_row){ size, places, area.x + (area.width - used) / 2 + width / 2,
                              width + gap };
}

/* An atom that bonded first and now sleeps at the barrier is in the figure, but has a place in the
 * chamber too. */
static size_t add_bonded_sleepers(const struct reactor_layout *layout, int element,
                                  struct actor *actors, size_t total)
{
    struct actor sleepers[MOST_IN_ROW];
    const size_t count =
        scene_sleepers(layout->scene, reactor_barrier(layout->scene), sleepers, MOST_IN_ROW);
    for (size_t i = 0; i < count && i < MOST_IN_ROW && total < MOST_IN_ROW; i++) {
        const struct scene_thread *thread = scene_thread(layout->scene, sleepers[i]);
        if (thread && sleepers[i].element == element && thread->place > PLACE_ADMITTED)
            actors[total++] = sleepers[i];
    }
    return total;
}

static void draw_tally(const struct reactor_layout *layout, struct rect area, int element,
                       size_t count, struct style style)
{
    const struct molecule *molecule = scene_molecule(layout->scene);
    char text[64];
    snprintf(text, sizeof text, "%s %zu of %d", molecule->symbol[element], count,
             figure_need(molecule, element));
    const struct canvas part = canvas_part(&layout->canvas, area);
    canvas_centre(&part, layout->lanes[element] - area.y, style, text);
}

static void draw_admitted(const struct reactor_layout *layout, int element)
{
    struct actor actors[MOST_IN_ROW];
    const size_t admitted =
        scene_atoms(layout->scene, element, PLACE_ADMITTED, actors, MOST_IN_ROW);
    const size_t total = add_bonded_sleepers(layout, element, actors, admitted);
    const struct molecule *molecule = scene_molecule(layout->scene);
    /* With several allowed groups, no place belongs to one element. */
    const int places =
        larger((int)total, molecule->compositions == 1 ? figure_need(molecule, element) : 0);
    const struct rect area = { layout->chamber.x + 1, 0, layout->chamber.width - 2,
                               layout->chamber.height };
    const struct atom_row row = plan_row(layout, area, places, layout->size);
    if (row.places < places || total > MOST_IN_ROW) {
        draw_tally(layout, area, element, total, bold(theme_element_hue(element)));
        return;
    }
    const struct style bonded = scene_status(layout->scene)->hung ? bold(HUE_BAD) : ink(HUE_MUTED);
    for (int i = places - 1; i >= 0; i--) {
        const struct point at = { row.first + i * row.pitch, layout->lanes[element] };
        if ((size_t)i < admitted) {
            draw_moving(layout, actors[i], at, at, row.size);
        } else if ((size_t)i < total && row.size != ATOM_TINY) {
            const struct actor_name name = actor_name(scene_molecule(layout->scene), actors[i]);
            canvas_print(&layout->canvas, at.x - (text_width(name.text) + 1) / 2, at.y, bonded,
                         "%s✓", name.text);
        } else if ((size_t)i < total) {
            canvas_text(&layout->canvas, at.x, at.y, bonded, "✓");
        } else {
            atom_draw_place(&layout->canvas, at, element, row.size);
        }
    }
}

/* For a group too large to draw even as symbols. */
static void draw_tallies(const struct reactor_layout *layout, const struct group *group)
{
    size_t counts[MAX_ELEMENTS] = { 0 };
    for (int i = 0; group && i < group->count; i++)
        counts[group->members[i].element]++;
    for (int element = 0; element < scene_molecule(layout->scene)->elements; element++)
        draw_tally(layout, layout->product, element, counts[element],
                   bold(group && group->malformed ? HUE_BAD : theme_element_hue(element)));
}

static void draw_figure(const struct reactor_layout *layout, const struct group *group)
{
    const struct rect area = { layout->product.x, 1, layout->product.width,
                               layout->product.height - 2 };
    struct figure figure;
    enum atom_size size = layout->size;
    while (!figure_plan(&figure, scene_molecule(layout->scene), group, area,
                        (struct point){ atom_width(layout->scene, size), atom_height(size) })) {
        if (size-- == ATOM_TINY) {
            draw_tallies(layout, group);
            return;
        }
    }

    /* A bond appears as the atoms at both of its ends land. */
    struct point at[MAX_GROUP_SIZE];
    bool landed[MAX_GROUP_SIZE] = { false };
    for (int i = 0; group && i < figure.size; i++) {
        if (figure.members[i] < 0)
            continue;
        at[i] = motion_place(layout->motion, group->members[figure.members[i]],
                             figure.sockets[i], figure.sockets[i]);
        landed[i] = point_same(at[i], figure.sockets[i]);
    }
    figure_draw(&layout->canvas, &figure, landed,
                bold(group && group->malformed ? HUE_BAD : HUE_PLAIN), size);
    for (int i = 0; group && i < figure.size; i++) {
        if (figure.members[i] < 0)
            continue;
        const struct actor actor = group->members[figure.members[i]];
        struct atom_look look = look_of(layout, actor, size);
        look.malformed = group->malformed;
        atom_draw(&layout->canvas, at[i], layout->scene, actor, look);
    }
}

/* Threads of earlier groups that are still bonding, or have yet to return. False if none. */
static bool draw_stragglers(const struct reactor_layout *layout, uint64_t group,
                            enum atom_place place)
{
    struct actor late[MAX_ELEMENTS * MOST_IN_ROW];
    size_t given = 0, total = 0;
    for (int element = 0; element < scene_molecule(layout->scene)->elements; element++) {
        struct actor actors[MOST_IN_ROW];
        const size_t count = scene_atoms(layout->scene, element, place, actors, MOST_IN_ROW);
        total += count;
        for (size_t i = 0; i < count && i < MOST_IN_ROW; i++) {
            const struct scene_thread *thread = scene_thread(layout->scene, actors[i]);
            if (thread && thread->group != group)
                late[given++] = actors[i];
            else
                total--;
        }
    }
    if (!total)
        return false;
    const bool overlap = place == PLACE_BONDING;
    const struct canvas part = canvas_part(&layout->canvas, layout->product);
    const int x = canvas_text(&part, 0, part.height - 1, overlap ? bold(HUE_BAD) : ink(HUE_MUTED),
                              overlap ? "overlaps " : "leaving ");
    atom_names(&part, (struct point){ x, part.height - 1 }, layout->scene, late, given, total);
    return true;
}

/* The leader's action, once the latest group is whole. False if there is nothing to say. */
static bool draw_leader(const struct reactor_layout *layout, const struct group *group)
{
    const struct scene *scene = layout->scene;
    if (!validator_config(scene_validator(scene))->has_leader || !group ||
        group->count < scene_molecule(scene)->size)
        return false;
    const struct canvas part = canvas_part(&layout->canvas, layout->product);

    if (scene_status(scene)->led == group->number)
        canvas_centre(&part, part.height - 1, filled(HUE_GOOD),
                      text_format(" %s ", scene_leading(scene).text).text);
    else
        canvas_centre(&part, part.height - 1, ink(HUE_MUTED), "awaits its leader");
    return true;
}

void reactor_draw_atoms(const struct reactor_layout *layout)
{
    const struct group *group = scene_latest_group(layout->scene);
    const uint64_t latest = group ? group->number : 0;
    const int elements = scene_molecule(layout->scene)->elements;
    if (!draw_stragglers(layout, latest, PLACE_BONDING) && !draw_leader(layout, group))
        draw_stragglers(layout, latest, PLACE_BONDED);
    for (int element = 0; element < elements; element++) {
        draw_admitted(layout, element);
        draw_queue(layout, element);
    }
    draw_figure(layout, group);
}
