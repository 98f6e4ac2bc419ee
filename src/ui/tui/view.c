#include "ui/tui/view.h"

#include <inttypes.h>
#include <string.h>

#include "ui/tui/layout.h"
#include "ui/tui/panes/panes.h"

/* Most designs of the early lessons break quorum, long before the course says what that is. */
static rule_set unremarked_in(const struct session *session)
{
    const struct scenario *scenario = session_scenario(session);
    const bool unremarked = scenario->chapter && (scenario->note_count || scenario->hint_count) &&
                            !session_notes(session).names_quorum;
    return unremarked ? RULE_BIT(RULE_QUORUM) & ~scenario->require : 0;
}

struct frame view_frame(const struct session *session, enum playback playback, double speed,
                        int64_t now)
{
    struct frame frame = {
        .scene = session_scene(session),
        .timeline = session_timeline(session),
        .scenario = session_scenario(session),
        .source = session_source(session),
        .second = session_second(session),
        .run = session_status(session),
        .unremarked = unremarked_in(session),
        .playback = playback,
        .speed = speed,
        .now = now,
    };
    frame.upcoming_count = session_upcoming(session, frame.upcoming, UPCOMING_SHOWN);
    /* A correct strategy is treated alike, or the lack of a name would be the answer. */
    if (session_notes(session).asks && scene_status(frame.scene)->broken == RULE_COUNT &&
        !frame_runs_users_file(&frame))
        frame_hide_names(&frame);
    return frame;
}

void frame_hide_names(struct frame *frame)
{
    frame->unnamed = true;
    frame->source.strategy = "";
    frame->source.file = "The code";
}

bool frame_is_over(const struct frame *frame)
{
    const struct scene_status *status = scene_status(frame->scene);
    return status->ended || (status->at_rest && !frame->notes_ahead && !frame->upcoming_count &&
                             frame->run.step == frame->run.last_step);
}

bool frame_runs_users_file(const struct frame *frame)
{
    return strcmp(frame->scenario->strategy, STRATEGY_EXTERNAL) == 0;
}

void view_enlarge(struct view *view, enum pane pane)
{
    view->enlarged = pane;
    view->code_held = false;
    view->narration_back = view->rules_top = 0;
}

void view_enlarge_next(struct view *view)
{
    view_enlarge(view, view->enlarged == PANE_VALIDATOR ? PANE_NONE : view->enlarged + 1);
}

void view_scroll(struct view *view, enum pane pane, int rows)
{
    if (pane == PANE_NARRATION) {
        view->narration_back = larger(0, view->narration_back - rows);
    } else if (pane == PANE_VALIDATOR) {
        view->rules_top = larger(0, view->rules_top + rows);
    } else if (pane == PANE_CODE || pane == PANE_NONE) {
        view->code_top = larger(0, view->code_top + rows);
        view->code_held = true;
    }
}

static bool is_dismissed(const struct view *view, const struct scene *scene)
{
    return scene_status(scene)->step < view->read_before;
}

bool view_has_more_to_read(const struct view *view, const struct scene *scene)
{
    return !is_dismissed(view, scene) && reading_has_more(&view->reading, scene);
}

struct reading_page view_page(const struct view *view, const struct scene *scene)
{
    return is_dismissed(view, scene) ? (struct reading_page){ 0 }
                                     : reading_place(&view->reading, scene);
}

bool view_turn_page(struct view *view, const struct scene *scene, bool forward)
{
    return !is_dismissed(view, scene) && reading_turn(&view->reading, scene, forward);
}

void view_follow(struct view *view, const struct frame *frame)
{
    if (frame->run.step < view->reading.step)
        view->reading.page = 0;
    if (view->step == frame->run.step)
        return;
    view->step = frame->run.step;
    view->code_held = false;
    view->narration_back = 0;
    view->picked_before = view->picked;
}

/* Returns the rest of the edge. A click on the title enlarges the pane. */
static struct canvas draw_title(const struct canvas *edge, const char *title, enum pane pane)
{
    const int width = canvas_print(edge, 0, 0, bold(HUE_PLAIN), " %s ", title);
    if (pane <= PANE_VALIDATOR)
        canvas_target(edge, (struct rect){ 0, 0, width, 1 },
                      (struct target){ .kind = TARGET_TITLE, .value = (int)pane });
    return canvas_part(edge, (struct rect){ width + 1, 0, edge->width, 1 });
}

static void draw_validator(const struct canvas *inside, const struct canvas *edge,
                           const struct frame *frame, struct view *view)
{
    const struct canvas rest = draw_title(edge, "Validator", PANE_VALIDATOR);
    const uint64_t count = validator_verdict(scene_validator(frame->scene))->molecules;
    const struct text_line made = text_format(" made %" PRIu64 " ", count);
    if (count)
        canvas_text(&rest, rest.width - text_width(made.text), 0, ink(HUE_PLAIN), made.text);
    if (view->enlarged == PANE_VALIDATOR)
        validator_draw_enlarged(inside, frame, &view->rules_top);
    else
        validator_draw(inside, frame);
}

void view_draw_pane(struct view *view, const struct frame *frame, const struct canvas *canvas,
                    struct rect rect, enum pane pane)
{
    const struct canvas whole = canvas_part(canvas, rect);
    const struct canvas inside = canvas_inset(&whole, 1, 1);
    struct canvas edge = canvas_part(&whole, (struct rect){ 2, 0, whole.width - 4, 1 });
    canvas_target(&inside, (struct rect){ 0, 0, inside.width, inside.height },
                  (struct target){ .kind = TARGET_PANE, .value = (int)pane });
    switch (pane) {
    case PANE_PICTURE:
        picture_draw(&view->picture, &inside, frame, view->picked);
        break;
    case PANE_TIMELINE:
        edge = draw_title(&edge, "Timeline", pane);
        timeline_draw_legend(&edge, frame->timeline);
        timeline_draw(&inside, frame, view->picked);
        break;
    case PANE_CODE:
        draw_title(&edge, frame->source.file, pane);
        code_draw(&inside, frame, view);
        break;
    case PANE_VALIDATOR:
        draw_validator(&inside, &edge, frame, view);
        break;
    case PANE_MOVES:
        edge = draw_title(&edge, frame->board->choosing ? "Choose one" : "Your moves", pane);
        moves_draw_groups(&edge, frame);
        moves_draw(&inside, frame);
        break;
    default:
        if (frame->board) {
            const struct canvas foot =
                canvas_part(&whole, (struct rect){ 2, whole.height - 1, whole.width - 4, 1 });
            goal_draw(&inside, frame, view);
            goal_draw_edges(&edge, &foot, frame);
            break;
        }
        edge = draw_title(
            &edge, view_page(view, frame->scene).question ? "Predict" : "What happened", pane);
        narration_draw(&inside, frame, view);
        narration_draw_step(&edge, frame);
        edge = canvas_part(&whole, (struct rect){ 2, whole.height - 1, whole.width - 4, 1 });
        narration_draw_cue(&edge, frame, view);
    }
}

bool view_draw(struct view *view, const struct frame *frame, const struct canvas *screen)
{
    werase(screen->window);
    if (screen->width < LEAST_COLUMNS || screen->height < LEAST_ROWS) {
        picture_hide(&view->picture);
        canvas_paragraph(
            screen, 0, 0, bold(HUE_PLAIN),
            text_format("Terminal too small: h2oviz needs %d×%d, and is best from 80×24.",
                        LEAST_COLUMNS, LEAST_ROWS)
                .text);
        return false;
    }
    view_follow(view, frame);

    const struct theme theme = theme_for(screen->theme, scene_molecule(frame->scene));
    struct canvas canvas = *screen;
    canvas.theme = &theme;
    const struct screen_layout layout = layout_plan(frame, view, canvas.width, canvas.height);
    layout_draw_borders(&canvas, layout.panes, PANE_COUNT);
    if (!layout.panes[PANE_PICTURE].width)
        picture_hide(&view->picture);
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        if (layout.panes[pane].width)
            view_draw_pane(view, frame, &canvas, layout.panes[pane], pane);

    const struct canvas bar =
        canvas_part(&canvas, (struct rect){ 0, canvas.height - 1, canvas.width, 1 });
    header_draw(&canvas, frame);
    key_bar_draw(&bar, frame, view);
    return true;
}
