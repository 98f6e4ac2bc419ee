#include "ui/tui/layout.h"

#include "ui/tui/panes/panes.h"

/* Widths include both borders; rows are those inside. */
enum {
    CODE_WIDTH = CODE_GUTTER + CODE_COLUMNS + 2,
    VALIDATOR_WIDTH = 30,
    LEAST_PICTURE_WIDTH = 60,
    WIDE = 116,
    TALL = 30,
    LEAST_PICTURE_ROWS = 7,
    LEAST_CODE_ROWS = 3,
    LEAST_NOTE_ROWS = 3,
    NOTE_ROWS = 5,
    MOST_NOTE_ROWS = 9,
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

/* `least`, or up to `most` for a source with long lines. */
static int code_share(const struct frame *frame, int least, int most)
{
    return clamp(CODE_WIDTH - CODE_COLUMNS + code_columns(frame->source.text), least, most);
}

static int note_share(int rows)
{
    return smaller(clamp(rows / 4, NOTE_ROWS, MOST_NOTE_ROWS), rows / 2);
}

/* The source, with the Validator over the narration beside it. */
static void plan_columns(struct screen_layout *layout, const struct frame *frame, struct rect rest)
{
    layout->panes[PANE_CODE] =
        cut_left(&rest, code_share(frame, rest.width * 7 / 16 + 3, rest.width / 2));
    layout->panes[PANE_VALIDATOR] =
        cut_top(&rest, larger(validator_rows(frame), smaller((rest.height - 3) * 2 / 5, 10)));
    layout->panes[PANE_NARRATION] = rest;
}

/* The source and the Validator, over the narration. A narrow terminal drops the source. */
static void plan_rows(struct screen_layout *layout, const struct frame *frame, struct rect rest)
{
    const int rows = rest.height - 3;
    const int middle = smaller(larger(validator_rows(frame), rows - note_share(rows * 3 / 2)),
                               rows - LEAST_NOTE_ROWS);
    if (middle > 0) {
        struct rect row = cut_top(&rest, middle);
        const int most = row.width - VALIDATOR_WIDTH + 1;
        if (most >= CODE_WIDTH - CODE_GUTTER && middle >= LEAST_CODE_ROWS)
            layout->panes[PANE_CODE] = cut_left(
                &row,
                code_share(frame, smaller(most, larger(CODE_WIDTH, row.width * 9 / 16)), most));
        layout->panes[PANE_VALIDATOR] = row;
    }
    layout->panes[PANE_NARRATION] = rest;
}

/* On a short terminal the picture gives up rows, and then the Validator; 0 if even that is not
 * enough. */
static int picture_share(int rows)
{
    if (rows - 1 - LEAST_NOTE_ROWS < LEAST_PICTURE_ROWS)
        return 0;
    return clamp(rows * 9 / 20, LEAST_PICTURE_ROWS,
                 rows - 2 - VALIDATOR_LEAST_ROWS - LEAST_NOTE_ROWS);
}

static void plan_usual(struct screen_layout *layout, const struct frame *frame, struct rect rest)
{
    const bool roomy = rest.width >= WIDE && rest.height >= TALL;
    const int rows = picture_share(rest.height - 2);
    if (rest.width >= LEAST_PICTURE_WIDTH && rows)
        layout->panes[PANE_PICTURE] = cut_top(&rest, rows);
    else
        rest = (struct rect){ 0, 1, rest.width, rest.height - 1 };
    if (roomy)
        plan_columns(layout, frame, rest);
    else
        plan_rows(layout, frame, rest);
}

/* One pane takes all but the rows where notes show. */
static void plan_single(struct screen_layout *layout, enum pane pane, struct rect rest)
{
    const int rows = rest.height - 3;
    if (pane != PANE_NARRATION)
        layout->panes[pane] = cut_top(&rest, rows - note_share(rows));
    layout->panes[PANE_NARRATION] = rest;
}

/* The source and the moves, over the goal. Every move gets a row before the picture gets any. */
static void plan_challenge(struct screen_layout *layout, const struct frame *frame,
                           struct rect rest, bool pictured)
{
    enum { MOVES_WIDTH = 35, ROOMY_MOVES_WIDTH = 50, LEAST_MOVE_ROWS = 6, FULL_PICTURE_ROWS = 9 };
    const int rows = rest.height - 4, moves = larger(frame->board->row_count, LEAST_MOVE_ROWS);
    const int picture =
        smaller(larger(FULL_PICTURE_ROWS, rows * 2 / 5), rows - moves - LEAST_NOTE_ROWS);
    if (pictured && rest.width >= LEAST_PICTURE_WIDTH && picture >= LEAST_PICTURE_ROWS)
        layout->panes[PANE_PICTURE] = cut_top(&rest, picture);
    else
        rest = (struct rect){ 0, 1, rest.width, rest.height - 1 };
    const int left = rest.height - 3;
    struct rect row = cut_top(
        &rest, left - clamp(smaller(left / 3 + 1, left - moves), LEAST_NOTE_ROWS, NOTE_ROWS + 1));
    layout->panes[PANE_NARRATION] = rest;
    const bool validated = row.width >= CODE_WIDTH + ROOMY_MOVES_WIDTH + VALIDATOR_WIDTH;
    const int beside = clamp(row.width - CODE_WIDTH, MOVES_WIDTH, ROOMY_MOVES_WIDTH + 8) +
                       (validated ? VALIDATOR_WIDTH - 1 : 0);
    if (row.width - beside >= CODE_COLUMNS)
        layout->panes[PANE_CODE] =
            cut_left(&row, larger(row.width - beside + 1, validated ? CODE_WIDTH : 0));
    if (!validated) {
        layout->panes[PANE_MOVES] = row;
        return;
    }
    layout->panes[PANE_MOVES] = cut_left(&row, row.width - VALIDATOR_WIDTH + 1);
    layout->panes[PANE_VALIDATOR] = row;
}

struct screen_layout layout_plan(const struct frame *frame, const struct view *view, int width,
                                 int height)
{
    struct screen_layout layout = { 0 };
    struct rect titled = { 0, 1, width, height - 2 }; /* its top border is not the header's */
    if (frame->board && (view->enlarged ? view->enlarged == PANE_CODE : !view->timeline)) {
        plan_challenge(&layout, frame, (struct rect){ 0, 0, width, height - 1 }, !view->enlarged);
    } else if (view->enlarged) {
        plan_single(&layout, view->enlarged, titled);
    } else if (!view->timeline) {
        plan_usual(&layout, frame, (struct rect){ 0, 0, width, height - 1 });
    } else if (width >= WIDE && height > TALL) {
        layout.panes[PANE_TIMELINE] = cut_top(&titled, titled.height / 2);
        plan_columns(&layout, frame, titled);
    } else {
        plan_single(&layout, PANE_TIMELINE, titled);
    }
    return layout;
}

/* The glyph that joins every border that meets at a point. */
static const char *junction(const struct rect *rects, int count, int x, int y)
{
    enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8 };
    static const char *const glyphs[] = { " ", "│", "│", "│", "─", "╯", "╮", "┤",
                                          "─", "╰", "╭", "├", "─", "┴", "┬", "┼" };
    int arms = 0;
    for (int i = 0; i < count; i++) {
        const struct rect rect = rects[i];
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

void layout_draw_borders(const struct canvas *canvas, const struct rect *rects, int count)
{
    for (int i = 0; i < count; i++)
        if (rects[i].width)
            canvas_box(canvas, rects[i], ink(HUE_MUTED));
    for (int i = 0; i < count; i++) {
        const struct rect rect = rects[i];
        for (int corner = 0; corner < 4 && rect.width; corner++) {
            const int x = rect.x + corner % 2 * (rect.width - 1);
            const int y = rect.y + corner / 2 * (rect.height - 1);
            canvas_text(canvas, x, y, ink(HUE_MUTED), junction(rects, count, x, y));
        }
    }
}
