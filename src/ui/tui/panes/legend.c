/* The reactor's top border: who arrives next, and a key to the marks that are on show. */

#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/reactor_layout.h"

/* The legend is narrower than the reactor by the pane's title and its margins. */
enum { LEAST_NEXT = 14, LEGEND_INSET = 12 };

/* Each key is drawn from `x` and returns the column after; a canvas of no height measures it. */
static int draw_words(const struct canvas *canvas, int x, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    for (int element = 0; element < molecule->elements; element++) {
        if (!scene_has_own_word(scene, element))
            continue;
        const char *symbol = molecule->symbol[element],
                   *word = scene_words(scene)->element[element];
        x = canvas_print(canvas, x, 0, bold(theme_element_hue(element)), " %s", symbol);
        x = canvas_print(canvas, x, 0, ink(HUE_PLAIN), " %s ", word);
    }
    return x;
}

static int draw_groups(const struct canvas *canvas, int x, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    for (int i = 0; molecule->compositions > 1 && i < molecule->compositions; i++)
        x = canvas_print(canvas, x, 0, ink(HUE_MUTED), "%s %s ", i ? "or" : "",
                         molecule_formula(molecule, i, FORMULA_SUBSCRIPTS).text);
    return x;
}

static int draw_dot(const struct canvas *canvas, int x, const struct scene *scene)
{
    for (int element = 0; element < scene_molecule(scene)->elements; element++) {
        const struct scene_part *gate = scene_part(scene, reactor_gate(scene, element));
        if (gate && reactor_dots(scene, canvas->width + LEGEND_INSET, gate))
            return canvas_print(canvas, x, 0, ink(HUE_MUTED), " ● free %s ",
                                gate->role == PART_GATE ? "permit" : "ticket");
    }
    return x;
}

static int draw_overtakes(const struct canvas *canvas, int x, const struct scene *scene)
{
    if (!scene_most_overtaken(scene).amount)
        return x;
    return canvas_text(canvas, x, 0, ink(HUE_WARNING), " × times overtaken ");
}

/* The keys that fit, from the right, most needed first. Returns the column where they begin. */
static int draw_keys(const struct canvas *canvas, const struct scene *scene)
{
    static int (*const keys[])(const struct canvas *, int,
                               const struct scene *) = { draw_words, draw_groups, draw_dot,
                                                         draw_overtakes };
    const struct canvas ruler = canvas_part(canvas, (struct rect){ 0, 0, canvas->width, 0 });
    int x = canvas->width;
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        const int width = keys[i](&ruler, 0, scene);
        if (width && x - width >= LEAST_NEXT) {
            keys[i](canvas, x - width, scene);
            x -= width + 1;
        }
    }
    return x;
}

void legend_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct molecule *molecule = scene_molecule(frame->scene);
    const int end = draw_keys(canvas, frame->scene);
    if (!frame->upcoming_count)
        return;
    int x = canvas_text(canvas, 0, 0, ink(HUE_MUTED), " next: ");
    for (size_t i = 0; i < frame->upcoming_count && x + SYMBOL_SIZE <= end; i++)
        x = canvas_print(canvas, x, 0, bold(theme_element_hue(frame->upcoming[i])), "%s ",
                         molecule->symbol[frame->upcoming[i]]);
}
