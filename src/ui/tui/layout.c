#include "ui/tui/layout.h"

#include "ui/tui/panes/panes.h"

enum {
    CODE_WIDTH = CODE_GUTTER + CODE_COLUMNS + 2,
    REACTOR_WIDTH = 80,
    LEAST_REACTOR_WIDTH = 60,
    LEAST_VALIDATOR_WIDTH = 26,
    VALIDATOR_WIDTH = 38,
    FINISHED_WIDTH = 17,
    TALL = 34,
    VERY_TALL = 44,
    HUGE_ATOMS_WIDTH = 120,
    LARGEST_HUGE_GROUP = 4,
    LEAST_NARRATION_ROWS = 2,
    NARRATION_ROWS = 5,
    LEAST_ROWS_OF_PANE = 3,
};

/* Put a pane of `rows` inner rows at the top of `rest`, which keeps the shared border. */
static struct rect cut_top(struct rect *rest, int rows)
{
    const struct rect pane = { rest->x, rest->y, rest->width, rows + 2 };
    rest->y += rows + 1;
    rest->height -= rows + 1;
    return pane;
}

static struct rect cut_left(struct rect *rest, int width)
{
    const struct rect pane = { rest->x, rest->y, width, rest->height };
    rest->x += width - 1;
    rest->width -= width - 1;
    return pane;
}

static void cut_finished(struct screen_layout *layout, struct rect *rest)
{
    if (rest->width < REACTOR_WIDTH + FINISHED_WIDTH - 1)
        return;
    const struct rect others = cut_left(rest, rest->width - FINISHED_WIDTH + 1);
    layout->panes[PANE_FINISHED] = *rest;
    *rest = others;
}

/* The reactor's rows, with the largest atoms that keep it to half the height. */
static int reactor_share(struct screen_layout *layout, const struct scene *scene, struct rect rest)
{
    const int width = rest.width - 2;
    enum atom_size size = ATOM_SMALL;
    if (rest.width >= HUGE_ATOMS_WIDTH && scene_molecule(scene)->size <= LARGEST_HUGE_GROUP)
        size = ATOM_HUGE;
    else if (rest.width >= REACTOR_WIDTH)
        size = ATOM_BIG;
    while (size > ATOM_SMALL &&
           (rest.height < TALL - 2 || reactor_rows(scene, width, size) > rest.height / 2 - 2))
        size--;
    layout->atom_size = size;
    return reactor_rows(scene, width, size);
}

static void stack_validator_and_narration(struct screen_layout *layout, struct rect rest)
{
    layout->panes[PANE_VALIDATOR] = cut_top(&rest, clamp(rest.height / 3, 5, 12));
    layout->panes[PANE_NARRATION] = rest;
}

/* `least`, or up to `most` for a source with long lines. */
static int code_share(const struct frame *frame, int least, int most)
{
    return larger(least,
                  smaller(CODE_WIDTH - CODE_COLUMNS + code_columns(frame->source.text), most));
}

/* The reactor spans the top. */
static void plan_reactor_on_top(struct screen_layout *layout, const struct frame *frame,
                                struct rect rest)
{
    struct rect stage = rest;
    cut_finished(layout, &stage);
    const int rows = larger(reactor_share(layout, frame->scene, stage), rest.height * 2 / 5);
    layout->panes[PANE_REACTOR] = cut_top(&stage, rows);
    layout->panes[PANE_FINISHED].height = cut_top(&rest, rows).height;
    layout->panes[PANE_CODE] =
        cut_left(&rest, code_share(frame, larger(CODE_WIDTH, rest.width * 3 / 8), rest.width / 2));
    stack_validator_and_narration(layout, rest);
}

/* The source has a column of its own, at full height. */
static void plan_columns(struct screen_layout *layout, const struct frame *frame, struct rect rest)
{
    const int spare = rest.width - CODE_WIDTH - REACTOR_WIDTH - FINISHED_WIDTH;
    layout->panes[PANE_CODE] =
        cut_left(&rest, code_share(frame, CODE_WIDTH + clamp(spare / 3, 0, 40),
                                   rest.width - REACTOR_WIDTH + 1));
    cut_finished(layout, &rest);
    layout->panes[PANE_REACTOR] = cut_top(&rest, reactor_share(layout, frame->scene, rest));
    stack_validator_and_narration(layout, rest);
}

static void plan_rows(struct screen_layout *layout, const struct frame *frame,
                      const struct view *view, struct rect rest)
{
    const int banners = narration_banner_rows(frame, view, rest.width - 2);
    const int width = rest.width;
    cut_finished(layout, &rest);

    const int reactor = reactor_share(layout, frame->scene, rest);
    if (rest.width >= LEAST_REACTOR_WIDTH && rest.height >= reactor + 3 + LEAST_NARRATION_ROWS)
        layout->panes[PANE_REACTOR] = cut_top(&rest, reactor);

    const int rows = rest.height - 3;
    const int narration =
        larger(clamp(rows * 2 / 5, LEAST_NARRATION_ROWS, 2 * NARRATION_ROWS), banners + 1);
    const int wanted = rows > 2 * NARRATION_ROWS ? larger(narration, NARRATION_ROWS) : narration;
    const int middle = smaller(rows - wanted, larger(code_rows(frame->source.text), 12));
    if (middle >= LEAST_ROWS_OF_PANE) {
        struct rect row = cut_top(&rest, middle);
        if (row.width >= CODE_WIDTH + LEAST_VALIDATOR_WIDTH)
            layout->panes[PANE_CODE] = cut_left(
                &row, code_share(frame, larger(CODE_WIDTH, row.width / 2), row.width * 2 / 3));
        layout->panes[PANE_VALIDATOR] = row;
    }

    struct rect *made = &layout->panes[PANE_FINISHED];
    made->height = rest.y - made->y + 1;
    if (made->height <= 2)
        made->width = 0;
    rest.width = width;
    layout->panes[PANE_NARRATION] = rest;
}

/* The timeline spans the top. Beneath it go the narration and, if they fit, code and validator. */
static void plan_timeline(struct screen_layout *layout, const struct frame *frame,
                          const struct view *view, struct rect rest)
{
    const int rows = rest.height - 3;
    const bool roomy = rest.width >= CODE_WIDTH + LEAST_REACTOR_WIDTH && rest.height >= TALL - 2;
    const int banners = narration_banner_rows(frame, view, rest.width - 2);
    const int narration = smaller(larger(rows / 4, banners + 1), rows / 2);
    layout->panes[PANE_TIMELINE] = cut_top(&rest, rows - (roomy ? rows * 2 / 5 : narration));
    if (roomy)
        layout->panes[PANE_CODE] = cut_left(&rest, CODE_WIDTH);
    layout->panes[PANE_NARRATION] = rest;
    if (roomy && rest.width >= CODE_WIDTH + VALIDATOR_WIDTH) {
        layout->panes[PANE_NARRATION] = cut_left(&rest, rest.width - VALIDATOR_WIDTH + 1);
        layout->panes[PANE_VALIDATOR] = rest;
    }
}

struct screen_layout layout_plan(const struct frame *frame, const struct view *view, int width,
                                 int height)
{
    struct screen_layout layout = { 0 };
    const struct rect body = { 0, 1, width, height - 2 };
    const bool wide = width >= CODE_WIDTH + REACTOR_WIDTH - 1;
    if (view->timeline)
        plan_timeline(&layout, frame, view, body);
    else if (wide && height >= VERY_TALL)
        plan_reactor_on_top(&layout, frame, body);
    else if (wide && height >= TALL)
        plan_columns(&layout, frame, body);
    else
        plan_rows(&layout, frame, view, body);
    return layout;
}
