#include "tui/layout.h"

#include "tui/panes.h"

enum {
    CODE_WIDTH = CODE_GUTTER + CODE_COLUMNS + 2,
    REACTOR_WIDTH = 80,
    LEAST_REACTOR_WIDTH = 60,
    LEAST_VERDICT_WIDTH = 26,
    MADE_WIDTH = 17,
    TALL = 34,
    STORY_ROWS = 5,
    LEAST_ROWS_OF_PANE = 3,
};

/* Put a pane of `rows` inner rows at the top of `rest`, which keeps the shared border. */
static struct rect take_top(struct rect *rest, int rows)
{
    const struct rect pane = { rest->x, rest->y, rest->width, rows + 2 };
    rest->y += rows + 1;
    rest->height -= rows + 1;
    return pane;
}

static struct rect take_left(struct rect *rest, int width)
{
    const struct rect pane = { rest->x, rest->y, width, rest->height };
    rest->x += width - 1;
    rest->width -= width - 1;
    return pane;
}

static void take_made(struct layout *layout, struct rect *rest)
{
    if (rest->width < REACTOR_WIDTH + MADE_WIDTH - 1)
        return;
    const struct rect others = take_left(rest, rest->width - MADE_WIDTH + 1);
    layout->panes[PANE_MADE] = *rest;
    *rest = others;
}

static int reactor_share(struct layout *layout, const struct scene *scene, struct rect rest)
{
    const int width = rest.width - 2;
    layout->big_atoms = rest.width >= REACTOR_WIDTH && rest.height >= TALL - 2 &&
                        reactor_rows(scene, width, true) <= rest.height / 2 - 2;
    return reactor_rows(scene, width, layout->big_atoms);
}

/* The source has a column of its own, at full height. */
static void plan_columns(struct layout *layout, const struct frame *frame, struct rect rest)
{
    const int spare = rest.width - CODE_WIDTH - REACTOR_WIDTH - MADE_WIDTH;
    layout->panes[PANE_CODE] = take_left(&rest, CODE_WIDTH + clamp(spare / 3, 0, 40));
    take_made(layout, &rest);
    layout->panes[PANE_REACTOR] = take_top(&rest, reactor_share(layout, frame->scene, rest));
    layout->panes[PANE_VERDICT] = take_top(&rest, clamp(rest.height / 3, 5, 12));
    layout->panes[PANE_STORY] = rest;
}

static void plan_rows(struct layout *layout, const struct frame *frame, const struct view *view,
                      struct rect rest)
{
    const int banners = story_banner_rows(frame, view, rest.width);
    const int width = rest.width;
    layout->open_story = true;
    take_made(layout, &rest);

    const int reactor = reactor_share(layout, frame->scene, rest);
    if (rest.width >= LEAST_REACTOR_WIDTH && rest.height >= reactor + 2 + 2)
        layout->panes[PANE_REACTOR] = take_top(&rest, reactor);

    const int rows = rest.height - 2;
    const int story = larger(clamp(rows * 2 / 5, LEAST_ROWS_OF_PANE, 2 * STORY_ROWS), banners + 1);
    const int wanted = rows >= 2 * STORY_ROWS ? larger(story, STORY_ROWS) : story;
    const int middle = smaller(rows - wanted, larger(code_rows(frame->source.text), 12));
    if (middle >= LEAST_ROWS_OF_PANE) {
        struct rect row = take_top(&rest, middle);
        if (row.width >= CODE_WIDTH + LEAST_VERDICT_WIDTH)
            layout->panes[PANE_CODE] = take_left(&row, larger(CODE_WIDTH, row.width / 2));
        layout->panes[PANE_VERDICT] = row;
    }

    struct rect *made = &layout->panes[PANE_MADE];
    made->height = rest.y - made->y + 1;
    if (made->height <= 2)
        made->width = 0;
    rest.width = width;
    layout->panes[PANE_STORY] = rest;
}

struct layout layout_plan(const struct frame *frame, const struct view *view, int width, int height)
{
    struct layout layout = { 0 };
    const struct rect body = { 0, 1, width, height - 2 };
    if (width >= CODE_WIDTH + REACTOR_WIDTH - 1 && height >= TALL)
        plan_columns(&layout, frame, body);
    else
        plan_rows(&layout, frame, view, body);
    return layout;
}
