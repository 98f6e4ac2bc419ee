#include "ui/tui/draw/atom.h"

static bool is_running(const struct scene_thread *thread)
{
    return thread && !thread->left;
}

struct style atom_style(const struct scene *scene, struct actor actor)
{
    const struct scene_thread *thread = scene_thread(scene, actor);
    const enum hue hue = theme_element_hue(actor.element);
    return is_running(thread) && !thread->asleep ? filled(hue) : bold(hue);
}

int atom_symbols(const struct canvas *canvas, struct point at, const struct molecule *molecule,
                 const struct group *group)
{
    for (int i = 0; i < group->count; i++) {
        const int element = (int)group->members[i].element;
        at.x = canvas_text(canvas, at.x, at.y,
                           bold(group->malformed ? HUE_BAD : theme_element_hue(element)),
                           molecule->symbol[element]);
    }
    for (int i = group->count; i < molecule->size; i++)
        at.x = canvas_text(canvas, at.x, at.y, ink(HUE_MUTED), "·");
    return at.x;
}
