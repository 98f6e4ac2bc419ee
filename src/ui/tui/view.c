#include "ui/tui/view.h"

#include <inttypes.h>

#include "ui/tui/layout.h"
#include "ui/tui/panes/panes.h"

struct frame view_frame(const struct session *session, enum playback playback, double speed,
                        int64_t now)
{
    struct frame frame = {
        .scene = session_scene(session),
        .timeline = session_timeline(session),
        .scenario = session_scenario(session),
        .source = session_source(session),
        .run = session_status(session),
        .playback = playback,
        .speed = speed,
        .now = now,
    };
    frame.upcoming_count = session_upcoming(session, frame.upcoming, UPCOMING_SHOWN);
    return frame;
}

/* The glyph that joins every border that meets at a point. */
static const char *junction(const struct screen_layout *layout, int x, int y)
{
    enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };
    static const char *const glyphs[] = { " ", "│", "│", "│", "─", "╯", "╮", "┤",
                                          "─", "╰", "╭", "├", "─", "┴", "┬", "┼" };
    int arms = 0;
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        const struct rect rect = layout->panes[pane];
        const int right = rect.x + rect.width - 1;
        const int bottom = rect.y + rect.height - 1;
        if (x < rect.x || x > right || y < rect.y || y > bottom)
            continue;
        if (x == rect.x || x == right)
            arms |= (y > rect.y ? UP : 0) | (y < bottom ? DOWN : 0);
        if (y == rect.y || y == bottom)
            arms |= (x > rect.x ? LEFT : 0) | (x < right ? RIGHT : 0);
    }
    return glyphs[arms];
}

static void draw_borders(const struct canvas *canvas, const struct screen_layout *layout)
{
    for (int pane = 0; pane < PANE_COUNT; pane++)
        if (layout->panes[pane].width)
            canvas_box(canvas, layout->panes[pane], ink(HUE_MUTED));
    for (int pane = 0; pane < PANE_COUNT; pane++) {
        const struct rect rect = layout->panes[pane];
        for (int corner = 0; corner < 4 && rect.width; corner++) {
            const int x = rect.x + corner % 2 * (rect.width - 1);
            const int y = rect.y + corner / 2 * (rect.height - 1);
            canvas_text(canvas, x, y, ink(HUE_MUTED), junction(layout, x, y));
        }
    }
}

static void draw_title(const struct canvas *edge, const struct frame *frame, enum pane pane)
{
    static const char *const titles[PANE_COUNT] = {
        [PANE_REACTOR] = "Reactor",         [PANE_TIMELINE] = "Timeline",
        [PANE_FINISHED] = "Finished",       [PANE_VALIDATOR] = "Validator",
        [PANE_NARRATION] = "What happened",
    };
    const int x = 1 + canvas_print(edge, 0, 0, bold(HUE_PLAIN), " %s ",
                                   pane == PANE_CODE ? frame->source.file : titles[pane]);
    const struct canvas rest = canvas_part(edge, (struct rect){ x, 0, edge->width - x, 1 });
    if (pane == PANE_REACTOR)
        legend_draw(&rest, frame);
    if (pane == PANE_TIMELINE)
        timeline_draw_legend(&rest, frame->timeline);
    if (pane != PANE_VALIDATOR)
        return;
    char made[32];
    const int width = snprintf(made, sizeof made, " made %" PRIu64 " ",
                               validator_verdict(scene_validator(frame->scene))->molecules);
    canvas_text(edge, edge->width - width, 0, ink(HUE_PLAIN), made);
}

static void draw_pane(const struct canvas *canvas, const struct frame *frame, struct view *view,
                      const struct screen_layout *layout, enum pane pane)
{
    const struct canvas whole = canvas_part(canvas, layout->panes[pane]);
    const struct canvas edge = canvas_inset(&whole, 2, 0);
    const struct canvas inside = canvas_inset(&whole, 1, 1);
    draw_title(&edge, frame, pane);
    switch (pane) {
    case PANE_REACTOR:
        picture_draw(&view->picture, &inside, frame, view->picked);
        break;
    case PANE_TIMELINE:
        timeline_draw(&inside, frame, view->picked);
        break;
    case PANE_FINISHED:
        finished_draw(&inside, frame->scene);
        break;
    case PANE_CODE:
        code_draw(&inside, frame, view);
        break;
    case PANE_VALIDATOR:
        validator_draw(&inside, frame->scene);
        break;
    default:
        narration_draw(&inside, frame, view);
    }
}

bool view_draw(struct view *view, const struct frame *frame, const struct canvas *screen)
{
    werase(screen->window);
    if (view->timeline)
        picture_hide(&view->picture);
    if (screen->width < LEAST_COLUMNS || screen->height < LEAST_ROWS) {
        canvas_paragraph(
            screen, 0, 0, bold(HUE_PLAIN),
            text_format("Terminal too small: h2oviz needs %d×%d, and is best from 80×24.",
                        LEAST_COLUMNS, LEAST_ROWS)
                .text);
        return false;
    }
    if (view->step != frame->run.step)
        view->code_held = false;
    view->step = frame->run.step;

    const struct theme theme = theme_for(screen->theme, scene_molecule(frame->scene));
    const struct canvas canvas = canvas_of(screen->window, &theme);
    const struct screen_layout layout = layout_plan(frame, view, canvas.width, canvas.height);
    draw_borders(&canvas, &layout);
    for (enum pane pane = 0; pane < PANE_COUNT; pane++)
        if (layout.panes[pane].width)
            draw_pane(&canvas, frame, view, &layout, pane);

    const struct canvas bar =
        canvas_part(&canvas, (struct rect){ 0, canvas.height - 1, canvas.width, 1 });
    header_draw(&canvas, frame);
    key_bar_draw(&bar, frame);
    return true;
}
