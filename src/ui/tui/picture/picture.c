#include "ui/tui/picture/picture.h"

#include <inttypes.h>

#include "ui/tui/picture/drawing.h"
#include "ui/tui/view.h"

/* More steps than this between two frames are a jump, whose last step explains nothing. */
enum { MOST_STEPS_IN_FRAME = 8 };

bool picture_has_token(const struct picture *picture, struct actor actor)
{
    for (int i = 0; i < picture->token_count; i++)
        if (actor_same(picture->tokens[i].actor, actor))
            return true;
    return false;
}

struct point picture_move(struct picture *picture, const struct token *token)
{
    const struct point target = rect_centre(token->rect);
    return motion_place(&picture->motion, token->actor, target,
                        (struct point){ target.x - token->rect.x + token->entry, target.y });
}

/* Those at rest first, so that a thread that moves passes in front. */
static void draw_tokens(const struct drawing *drawing, struct actor picked)
{
    struct picture *picture = drawing->picture;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < picture->token_count; i++) {
            struct token token = picture->tokens[i];
            const struct point rest = rect_centre(token.rect), at = picture_move(picture, &token);
            if (point_same(at, rest) == (pass == 1))
                continue;
            token.rect.x = larger(token.rect.x + at.x - rest.x, 0);
            token.rect.y = larger(token.rect.y + at.y - rest.y, 0);
            token_draw(&drawing->canvas, drawing->scene, &token, actor_same(token.actor, picked));
        }
    }
}

/* From where the thread that took the step was last drawn, since it may have left by now. */
static void launch_flights(struct picture *picture, const struct scene *scene)
{
    const struct effects *effects = scene_effects(scene);
    const struct actor from = scene_status(scene)->acted;
    if (effects->posted != NO_STATION)
        motion_launch(&picture->motion, from, effects->posted, NOBODY);
    for (int i = 0; i < effects->wake_count; i++)
        motion_launch(&picture->motion, from, NO_STATION, effects->woken[i]);
}

static void draw_flights(const struct drawing *drawing)
{
    struct motion *motion = &drawing->picture->motion;
    for (int i = 0; i < motion->flight_count; i++) {
        const struct flight *flight = &motion->flights[i];
        const bool permit = flight->station != NO_STATION;
        struct point to = permit ? drawing->gates[flight->station] : flight->from;
        if (!permit && !motion_find(motion, flight->sleeper, &to))
            continue;
        const struct point at = motion_fly(motion, flight, to);
        const enum hue hue =
            permit ? theme_element_hue(station_element(&drawing->design->stations[flight->station]))
                   : HUE_WARNING;
        const char *text = permit ? " ● " : " wake ";
        canvas_text(&drawing->canvas, at.x - text_width(text) / 2, at.y, filled(hue), text);
    }
}

static int draw_words(const struct canvas *row, int x, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    for (int element = 0; element < molecule->elements; element++) {
        if (!scene_has_own_word(scene, element))
            continue;
        const char *symbol = molecule->symbol[element],
                   *word = scene_words(scene)->element[element];
        if (x + text_width(symbol) + 1 + text_width(word) > row->width)
            return row->width;
        x = canvas_text(row, x, 0, bold(theme_element_hue(element)), symbol);
        x = 2 + canvas_print(row, x, 0, ink(HUE_PLAIN), " %s", word);
    }
    return x;
}

static void draw_upcoming(const struct canvas *row, int x, const struct frame *frame)
{
    if (!frame->upcoming_count || x + text_width("next: H") > row->width)
        return;
    x = canvas_text(row, x, 0, ink(HUE_PLAIN), "next:");
    for (size_t i = 0; i < frame->upcoming_count && x + SYMBOL_SIZE <= row->width; i++)
        x = canvas_print(row, x, 0, bold(theme_element_hue(frame->upcoming[i])), " %s",
                         scene_molecule(frame->scene)->symbol[frame->upcoming[i]]);
}

static void draw_cancelled(const struct canvas *row, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    const uint64_t *cancelled = scene_status(scene)->cancelled;
    const int start = canvas_text(row, 1, 0, bold(HUE_PLAIN), "shut down; cancelled:");
    int x = start;
    for (int element = 0; element < molecule->elements; element++)
        if (cancelled[element])
            x = canvas_print(row, x, 0, bold(theme_element_hue(element)), " %" PRIu64 " %s",
                             cancelled[element], molecule->symbol[element]);
    canvas_text(row, x, 0, bold(HUE_PLAIN), x == start ? " nobody " : " ");
}

static void draw_spare_row(const struct drawing *drawing, const struct frame *frame)
{
    const struct canvas *canvas = &drawing->canvas;
    const struct canvas row = canvas_part(
        canvas, plan_spare_row(&drawing->plan, drawing->design, canvas->width, canvas->height));
    const int x = draw_words(&row, 1, drawing->scene);
    draw_upcoming(&row, monitor_draw_loose_counters(drawing, &row, x), frame);
}

void picture_draw(struct picture *picture, const struct canvas *canvas, const struct frame *frame,
                  struct actor picked)
{
    const struct scene *scene = frame->scene;
    const uint64_t step = scene_status(scene)->step;
    motion_begin(&picture->motion, (struct point){ canvas->width, canvas->height }, frame->now);
    if (step < picture->step || step - picture->step > MOST_STEPS_IN_FRAME)
        picture->motion.flight_count = 0;
    else if (step > picture->step)
        launch_flights(picture, scene);
    picture->step = step;
    picture->origin = (struct point){ canvas->left, canvas->top };
    picture->token_count = picture->tally_count = 0;
    if (canvas->width <= 0 || canvas->height <= 0)
        return;

    const bool shut_down = scene_status(scene)->closed && scene_status(scene)->ended;
    struct drawing drawing = { *canvas, scene, scene_design(scene), .picture = picture };
    if (plan_fit(&drawing.plan, scene, canvas->width, canvas->height)) {
        for (int i = 0; i < drawing.plan.column_count; i++)
            fixtures_draw_column(&drawing, &drawing.plan.columns[i]);
        if (!shut_down)
            draw_spare_row(&drawing, frame);
    } else {
        list_draw(&drawing);
    }
    if (shut_down && !picture->token_count) {
        const struct canvas row =
            canvas_part(canvas, (struct rect){ 0, canvas->height - 1, canvas->width, 1 });
        draw_cancelled(&row, scene);
    }
    draw_tokens(&drawing, picked);
    draw_flights(&drawing);
}

void picture_hide(struct picture *picture)
{
    *picture = (struct picture){ 0 };
}

bool picture_moving(const struct picture *picture)
{
    return picture->motion.moving;
}

struct actor picture_thread_at(const struct picture *picture, struct point cell)
{
    const int x = cell.x - picture->origin.x, y = cell.y - picture->origin.y;
    for (int i = 0; i < picture->token_count; i++) {
        const struct rect rect = picture->tokens[i].rect;
        if (x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height)
            return picture->tokens[i].actor;
    }
    return NOBODY;
}
