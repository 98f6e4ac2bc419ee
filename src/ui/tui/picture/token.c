/* A thread is a solid block while it can run and an outline marked "zz" while it sleeps. A permit
 * that it holds rides on top. */
#include "ui/tui/draw/lettering.h"
#include "ui/tui/picture/drawing.h"

struct point token_extent(enum token_size size, int name_width)
{
    static const struct point least[] = {
        [TOKEN_LINE] = { 0, 1 },   [TOKEN_NARROW] = { 0, 3 }, [TOKEN_BIG] = { 6, 3 },
        [TOKEN_LARGE] = { 10, 5 }, [TOKEN_HUGE] = { 14, 7 },
    };
    if (size == TOKEN_SYMBOL)
        return (struct point){ SYMBOL_SIZE - 1, 1 };
    return (struct point){ larger(least[size].x, name_width + 2), least[size].y };
}

/* A tall token has half a row clear above and below. Those of one row would merge into a slab. */
int token_row_pitch(struct point token, int rows, int height)
{
    return token.y + (token.y == 1 && 2 * rows - 1 <= height);
}

static void draw_label(const struct canvas *canvas, struct rect rect, int row, struct style style,
                       const char *text)
{
    canvas_text(canvas, rect.x + (rect.width - text_width(text)) / 2, rect.y + row, style, text);
}

static struct actor_name label_of(const struct scene *scene, const struct token *token)
{
    struct actor_name name = actor_name(scene_molecule(scene), token->actor);
    if (token->size == TOKEN_SYMBOL)
        snprintf(name.text, sizeof name.text, "%s",
                 scene_molecule(scene)->symbol[token->actor.element]);
    return name;
}

static void draw_name(const struct canvas *canvas, const struct scene *scene,
                      const struct token *token, struct style style)
{
    const struct rect rect = token->rect;
    const struct actor_name name = label_of(scene, token);
    struct style plain = style;
    plain.underlined = false;
    if (!lettering_draw(canvas,
                        (struct rect){ rect.x + 1, rect.y + 1, rect.width - 2, rect.height - 2 },
                        plain, name.text))
        draw_label(canvas, rect, rect.height / 2, style, name.text);
}

static void draw_block(const struct canvas *canvas, struct rect rect, enum hue hue)
{
    const int corner = rect.height > 3;
    const struct rect edge = { rect.x + corner, rect.y, rect.width - 2 * corner, 1 };
    const struct rect body = { rect.x, rect.y + 1, rect.width, rect.height - 2 };
    canvas_fill(canvas, edge, solid(hue), "▄");
    canvas_fill(canvas, body, filled(hue), " ");
    canvas_fill(canvas, rect_row(edge, rect.height - 1), solid(hue), "▀");
}

static void draw_outline(const struct canvas *canvas, struct rect rect, struct style style)
{
    canvas_fill(canvas, rect, ink(HUE_PLAIN), " ");
    if (rect.height > 1)
        canvas_box(canvas, rect, style);
}

void token_draw_vacancy(const struct canvas *canvas, struct rect rect, enum hue hue,
                        const char *label)
{
    if (rect.height > 1) {
        canvas_box(canvas, rect, ink(HUE_MUTED));
        for (int side = 0; side < 2; side++) {
            canvas_fill(
                canvas,
                (struct rect){ rect.x + 1, rect.y + side * (rect.height - 1), rect.width - 2, 1 },
                ink(HUE_MUTED), "┄");
            canvas_fill(
                canvas,
                (struct rect){ rect.x + side * (rect.width - 1), rect.y + 1, 1, rect.height - 2 },
                ink(HUE_MUTED), "┊");
        }
    }
    draw_label(canvas, rect, rect.height / 2, ink(hue), label);
}

static void draw_wrong_mark(const struct canvas *canvas, const struct token *token)
{
    if (token->wrong && token->size != TOKEN_SYMBOL)
        canvas_text(canvas, token->rect.x + token->rect.width - 1, token->rect.y, filled(HUE_BAD),
                    "✗");
}

void token_draw_absent(const struct canvas *canvas, const struct scene *scene,
                       const struct token *token)
{
    const struct style style = bold(theme_element_hue(token->actor.element));
    if (!scene_thread(scene, token->actor))
        draw_outline(canvas, token->rect, style);
    draw_name(canvas, scene, token, style);
    draw_wrong_mark(canvas, token);
}

/* A mark fills its row of a solid block, whose half-height edge it would otherwise cut. */
static void draw_mark(const struct canvas *canvas, struct rect rect, int row, struct style style,
                      const char *text)
{
    if (style.filled)
        canvas_fill(canvas, rect_row(rect, row), style, " ");
    draw_label(canvas, rect, row, style, text);
}

static void draw_tall_marks(const struct canvas *canvas, const struct scene *scene,
                            const struct scene_thread *thread, struct rect rect, struct style style)
{
    const bool wordy = rect.width >= text_width("stuck");
    if (scene_holds_permit(scene, thread->actor))
        draw_mark(canvas, rect, 0, style, rect.width > 6 ? " ●  " : "● ");
    const bool stuck = scene_status(scene)->hung && !thread->left;
    if (stuck)
        draw_mark(canvas, rect, rect.height - 1, filled(HUE_BAD), wordy ? "stuck" : "✗✗");
    else if (thread->asleep)
        draw_mark(canvas, rect, rect.height - 1, style, "zz");
    else if (thread->woken)
        draw_mark(canvas, rect, rect.height - 1, style, wordy ? "woken" : "!!");
}

static void draw_line_marks(const struct canvas *canvas, const struct scene *scene,
                            const struct scene_thread *thread, struct rect rect, struct style style)
{
    if (scene_holds_permit(scene, thread->actor))
        canvas_text(canvas, rect.x, rect.y, style, "●");
    if (thread->asleep || thread->woken)
        canvas_text(canvas, rect.x + rect.width - 1, rect.y,
                    scene_status(scene)->hung ? filled(HUE_BAD) : style,
                    thread->asleep ? "z" : "!");
}

void token_draw(const struct canvas *canvas, const struct scene *scene, const struct token *token,
                bool picked)
{
    const struct scene_thread *thread = scene_thread(scene, token->actor);
    const struct rect rect = token->rect;
    const enum hue hue = theme_element_hue(token->actor.element);
    const bool awake = !thread->left && !thread->asleep;
    struct style style = awake ? filled(hue) : bold(hue);
    if (!awake)
        draw_outline(canvas, rect, style);
    else if (rect.height > 1)
        draw_block(canvas, rect, hue);
    else
        canvas_fill(canvas, rect, style, " ");

    if (rect.height > 1)
        draw_tall_marks(canvas, scene, thread, rect, style);
    else if (token->size != TOKEN_SYMBOL)
        draw_line_marks(canvas, scene, thread, rect, style);
    if (picked && token->size != TOKEN_SYMBOL)
        canvas_text(canvas, rect.x, rect.y + rect.height / 2, style, "▶");
    style.underlined = picked;
    draw_name(canvas, scene, token, style);
    draw_wrong_mark(canvas, token);
}
