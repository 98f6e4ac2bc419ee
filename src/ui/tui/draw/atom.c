#include "ui/tui/draw/atom.h"

#include <string.h>

static const char *brackets_of(int element)
{
    static const char pairs[MAX_ELEMENTS][3] = { "()", "[]",  "{}", "<>", "/\\",
                                                 "||", "\\/", "::", "==" };
    return element == NO_ELEMENT ? "  " : pairs[element];
}

int atom_width(const struct scene *scene, enum atom_size size)
{
    const struct molecule *molecule = scene_molecule(scene);
    int width = 0;
    for (int element = 0; element < molecule->elements; element++) {
        int cells = (int)strlen(molecule->symbol[element]);
        if (size != ATOM_TINY) {
            cells += 2 + atom_height(size) + (size == ATOM_HUGE ? 2 : 0);
            for (uint64_t count = scene_status(scene)->arrived[element]; count >= 10; count /= 10)
                cells++;
        }
        width = larger(width, cells);
    }
    return width;
}

int atom_height(enum atom_size size)
{
    static const int heights[] = {
        [ATOM_TINY] = 1, [ATOM_SMALL] = 1, [ATOM_BIG] = 3, [ATOM_HUGE] = 5
    };
    return heights[size];
}

static bool is_running(const struct scene_thread *thread)
{
    return thread && !thread->left;
}

struct style atom_style(const struct scene *scene, struct actor actor)
{
    const struct scene_thread *thread = scene_thread(scene, actor);
    const bool stuck = scene_status(scene)->hung && is_running(thread);
    const enum hue hue = stuck ? HUE_BAD : theme_element_hue(actor.element);
    return is_running(thread) && !thread->asleep ? filled(hue) : bold(hue);
}

static void draw_block(const struct canvas *canvas, struct rect block, struct style style)
{
    style.underlined = false;
    canvas_fill(canvas, block, style, " ");
    if (!style.filled)
        canvas_box(canvas, block, style);
}

void atom_draw_place(const struct canvas *canvas, struct point at, int element, enum atom_size size)
{
    const char *brackets = element == NO_ELEMENT ? "()" : brackets_of(element);
    if (size == ATOM_TINY)
        canvas_text(canvas, at.x, at.y, ink(HUE_MUTED), "·");
    else
        canvas_print(canvas, at.x - 2, at.y, ink(HUE_MUTED), "%c  %c", brackets[0], brackets[1]);
}

void atom_draw(const struct canvas *canvas, struct point at, const struct scene *scene,
               struct actor actor, struct atom_look look)
{
    const struct molecule *molecule = scene_molecule(scene);
    const struct scene_thread *thread = scene_thread(scene, actor);
    struct style style = atom_style(scene, actor);
    style.underlined = look.picked;
    if (look.malformed)
        style.hue = HUE_BAD;

    char text[sizeof(struct actor_name) + 2];
    const char *brackets = brackets_of(is_running(thread) ? actor.element : NO_ELEMENT);
    if (look.size == ATOM_TINY)
        snprintf(text, sizeof text, "%s", molecule->symbol[actor.element]);
    else
        snprintf(text, sizeof text, "%c%s%c", brackets[0], actor_name(molecule, actor).text,
                 brackets[1]);
    const int width = text_width(text), x = at.x - width / 2;

    if (look.size >= ATOM_BIG) {
        const int block_width = atom_width(scene, look.size), height = atom_height(look.size);
        const struct rect block = { at.x - block_width / 2, at.y - height / 2, block_width,
                                    height };
        draw_block(canvas, block, style);
        if (thread && thread->asleep)
            canvas_text(canvas, block.x + block_width - 3, block.y, bold(style.hue), "zz");
    }
    canvas_text(canvas, x, at.y, style, text);
    if (look.picked && look.size != ATOM_TINY)
        canvas_text(canvas, x - 1, at.y, bold(HUE_PLAIN), "▶");
}

int atom_names(const struct canvas *canvas, struct point at, const struct scene *scene,
               const struct actor *actors, size_t given, size_t total)
{
    size_t shown = 0;
    for (; shown < given && shown < total; shown++) {
        const struct actor_name name = actor_name(scene_molecule(scene), actors[shown]);
        const size_t after = total - shown - 1;
        const int x = at.x + (shown > 0);
        const int count_width = after ? snprintf(NULL, 0, "+%zu", after) : 0;
        if (x + text_width(name.text) + count_width > canvas->width)
            break;
        at.x = canvas_text(canvas, x, at.y, atom_style(scene, actors[shown]), name.text);
    }
    if (shown == total)
        return at.x;
    return canvas_print(canvas, at.x, at.y, ink(HUE_PLAIN), "+%zu", total - shown);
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
