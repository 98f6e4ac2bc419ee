#include "ui/tui/side_by_side.h"

#include "ui/tui/draw/outline.h"
#include "ui/tui/layout.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/rule_words.h"

/* Rows are those inside a pane's borders. */
enum {
    LEAST_PICTURE_ROWS = 6,
    LEAST_CODE_ROWS = 4,
    NOTE_ROWS = 5,
    LATEST_ROWS = 2,
    LEAST_WIDTH_FOR_PARTING = 80, /* narrower, its words would cover the cue */
    ROOMY_ROWS = 34,              /* of the screen: from here the Validator has a pane of its own */
};

struct side {
    struct view *view;
    struct frame frame;
    struct rect *panes; /* PANE_COUNT of them; of no width if dropped */
};

/* Cut a pane for each side from the top of `rest`, which keeps the shared border. */
static void cut_pair(struct side sides[2], enum pane pane, struct rect *rest, int rows)
{
    const int middle = rest->width / 2;
    sides[0].panes[pane] = (struct rect){ 0, rest->y, middle + 1, rows + 2 };
    sides[1].panes[pane] = (struct rect){ middle, rest->y, rest->width - middle, rows + 2 };
    rest->y += rows + 1;
    rest->height -= rows + 1;
}

/* Returns the narration that both share, of no width if each has its own. */
static struct rect plan(struct side sides[2], int width, int height)
{
    const struct view *view = sides[0].view;
    struct rect rest = { 0, 1, width, height - 2 };
    if (view->enlarged == PANE_NARRATION) {
        cut_pair(sides, PANE_NARRATION, &rest, rest.height - 2);
        return (struct rect){ 0 };
    }
    const int notes = smaller(larger(NOTE_ROWS, height / 7), (rest.height - 3) / 2);
    int rows = rest.height - 3 - notes;
    if (view->enlarged || view->timeline) {
        cut_pair(sides, view->enlarged ? view->enlarged : PANE_TIMELINE, &rest, rows);
        return rest;
    }
    if (rows < LEAST_PICTURE_ROWS) {
        cut_pair(sides, PANE_VALIDATOR, &rest, rows);
        return rest;
    }
    const int validator = height >= ROOMY_ROWS ? validator_rows(&sides[0].frame) - 1 : 0;
    rows -= validator ? validator + 1 : 0;
    const int code = rows > LEAST_PICTURE_ROWS + LEAST_CODE_ROWS + 1
                         ? larger(LEAST_CODE_ROWS, (rows - 4) * 9 / 20)
                         : 0;
    cut_pair(sides, PANE_PICTURE, &rest, rows - (code ? code + 1 : 0));
    if (code)
        cut_pair(sides, PANE_CODE, &rest, code);
    if (validator)
        cut_pair(sides, PANE_VALIDATOR, &rest, validator);
    return rest;
}

/* The top line of a page that keeps in sight the first difference in the function that threads run;
 * -1 if there is none, or if the pane can show all of that function. */
static int top_at_difference(const struct session_source *source, int rows)
{
    const struct function_lines join = outline_function_named(source->text, "join");
    if (join.last - join.brace - 1 <= rows)
        return -1;
    int first = 0, last = 0;
    for (int line = join.brace + 1; line < join.last; line++)
        if (source->differs[line]) {
            first = first ? first : line;
            last = line;
        }
    /* Where the differences are spread wider than a page, following the threads tells more. */
    if (!first || last - first >= rows)
        return -1;
    return clamp(first - 1 - (rows - (last - first + 1)) / 2, join.brace, join.last - 1 - rows);
}

static void draw_code(struct side *side, const struct canvas *canvas)
{
    struct view *view = side->view;
    const struct rect rect = side->panes[PANE_CODE];
    const int top = top_at_difference(&side->frame.source, rect.height - 2);
    const bool pinned = top >= 0 && !view->code_held && !view->picked.number;
    if (pinned) {
        view->code_top = top;
        view->code_held = true;
    }
    view_draw_pane(view, &side->frame, canvas, rect, PANE_CODE);
    view->code_held &= !pinned;

    const struct canvas edge = canvas_part(canvas, (struct rect){ rect.x, rect.y, rect.width, 1 });
    const int x = rect.width - 2 - text_width(" * differs ");
    if (x > text_width(side->frame.source.file) + 4) {
        canvas_text(&edge, x, 0, ink(HUE_PLAIN), "   differs ");
        canvas_text(&edge, x + 1, 0, filled(HUE_WARNING), "*");
    }
}

/* The first line of the latest step, which says what its thread did. */
static void draw_latest(const struct canvas *canvas, const struct scene *scene)
{
    const struct scene_line *first = NULL, *line;
    for (uint64_t i = scene_line_count(scene);
         i > 0 && (line = scene_line(scene, i - 1)) && line->step == scene_status(scene)->step; i--)
        first = line;
    if (first && first->tone != TONE_NOTE)
        canvas_paragraph(canvas, 0, 0, ink(HUE_PLAIN), first->text);
}

/* Under the picture goes this side's latest step or, with no room for the Validator, its groups. */
static void draw_picture(struct side *side, const struct canvas *canvas)
{
    struct rect rect = side->panes[PANE_PICTURE];
    const bool roomy = side->panes[PANE_VALIDATOR].width;
    const int rows = roomy ? LATEST_ROWS : 1;
    rect.height -= rows;
    const struct rect foot = { rect.x + 1, rect.y + rect.height - 1, rect.width - 2, rows };
    const struct canvas whole = canvas_part(canvas, foot), inset = canvas_inset(&whole, 1, 0);
    if (roomy)
        draw_latest(&inset, side->frame.scene);
    else
        validator_draw(&whole, &side->frame);
    view_draw_pane(side->view, &side->frame, canvas, rect, PANE_PICTURE);
}

/* The strategy's name and its verdict so far, over a top border. */
static void draw_name(const struct side *side, const struct canvas *canvas, struct rect rect,
                      bool judged)
{
    const struct canvas edge =
        canvas_part(canvas, (struct rect){ rect.x + 1, rect.y, rect.width - 2, 1 });
    const struct scene *scene = side->frame.scene;
    static const char kept[] = " ✓ no rule broken ";
    const enum rule broken = scene_status(scene)->broken;
    canvas_fill(&edge, (struct rect){ 0, 0, edge.width, 1 }, ink(HUE_MUTED), "─");
    const int x = canvas_print(&edge, 0, 0, bold(HUE_PLAIN), " %s ", side->frame.source.strategy);
    if (broken != RULE_COUNT)
        canvas_print(&edge, x, 0, filled(HUE_BAD), " ✗ %s ",
                     rule_words(scene, broken, true, edge.width - x - 4).text);
    else if (judged)
        canvas_text(&edge, x, 0, filled(HUE_GOOD),
                    x + text_width(kept) <= edge.width ? kept : " ✓ ");
}

static void draw_side(struct side *side, const struct canvas *canvas, bool parted)
{
    struct rect top = { 0 };
    if (!side->panes[PANE_PICTURE].width)
        picture_hide(&side->view->picture);
    for (enum pane pane = 0; pane < PANE_COUNT; pane++) {
        const struct rect rect = side->panes[pane];
        if (!rect.width)
            continue;
        if (!top.width || rect.y < top.y)
            top = rect;
        if (pane == PANE_PICTURE)
            draw_picture(side, canvas);
        else if (pane == PANE_CODE)
            draw_code(side, canvas);
        else
            view_draw_pane(side->view, &side->frame, canvas, rect, pane);
    }
    if (side->view->enlarged != PANE_CODE)
        draw_name(side, canvas, top, parted || scene_status(side->frame.scene)->at_rest);
}

static bool is_still(const struct frame *frame)
{
    const struct scene_status *status = scene_status(frame->scene);
    return status->ended || (status->at_rest && !frame->upcoming_count);
}

/* The first side has the notes, so it speaks unless the news is the second's. */
static struct side *narrator(struct side sides[2])
{
    const struct scene_status *first = scene_status(sides[0].frame.scene);
    const struct scene_status *second = scene_status(sides[1].frame.scene);
    const bool first_has_news = (first->note && first->note_step == first->step) ||
                                (first->broken != RULE_COUNT && first->broken_at == first->step);
    const bool second_broke = second->broken != RULE_COUNT && second->broken_at == second->step;
    const bool catching_up =
        first->at_rest && is_still(&sides[0].frame) && !is_still(&sides[1].frame);
    return &sides[catching_up || (second_broke && !first_has_news)];
}

static void draw_narration(struct side *side, const struct canvas *canvas, struct rect rect,
                           bool parted)
{
    view_draw_pane(side->view, &side->frame, canvas, rect, PANE_NARRATION);
    const struct canvas edge =
        canvas_part(canvas, (struct rect){ rect.x + 2, rect.y, rect.width * 2 / 3 - 3, 1 });
    const struct text_line title =
        text_format(" What happened %s %s ", side->frame.unnamed ? "on the" : "in",
                    side->frame.source.strategy);
    if (text_width(title.text) <= edge.width && !view_page(side->view, side->frame.scene).question)
        canvas_text(&edge, 0, 0, bold(HUE_PLAIN), title.text);
    if (parted && rect.width >= LEAST_WIDTH_FOR_PARTING)
        canvas_text(canvas, 2, rect.y + rect.height - 1, bold(HUE_PLAIN),
                    " Same arrivals, different verdicts ");
}

/* What keys did to the first view. A thread is picked by name, since its slot differs by side. */
static void follow_first(struct side sides[2])
{
    struct view *first = sides[0].view, *second = sides[1].view;
    second->enlarged = first->enlarged;
    second->message = first->message;
    second->message_hue = first->message_hue;
    second->picked = first->picked;
    for (int i = 0; i < 2; i++) {
        struct view *view = sides[i].view;
        const struct scene_thread *picked =
            view->picked.number ? scene_namesake(sides[i].frame.scene, view->picked) : NULL;
        view->picked = picked ? picked->actor : view->picked;
        view_follow(view, &sides[i].frame);
    }
    second->narration_back = first->narration_back;
    second->rules_top = first->rules_top;
    second->code_held = first->code_held;
    if (first->code_held)
        second->code_top = larger(0, first->code_top + second->code_offset);
}

bool side_by_side_draw(struct view *view, struct view *second_view, const struct frame *frame,
                       const struct canvas *screen)
{
    if (!frame->second || screen->width < LEAST_COLUMNS || screen->height < LEAST_ROWS) {
        picture_hide(&second_view->picture);
        return view_draw(view, frame, screen);
    }
    struct rect panes[2 * PANE_COUNT + 1] = { 0 }, *shared = &panes[(size_t)2 * PANE_COUNT];
    struct side sides[2] = {
        { view, *frame, panes },
        { second_view, view_frame(frame->second, frame->playback, frame->speed, frame->now),
          panes + PANE_COUNT },
    };
    sides[1].frame.lesson = frame->lesson;
    sides[1].frame.notes_ahead = frame->notes_ahead;
    sides[1].frame.unremarked = frame->unremarked;
    sides[1].frame.exported = frame->exported;
    if (frame->unnamed) {
        sides[0].frame.source.strategy = "left side";
        if (!frame_runs_users_file(&sides[1].frame)) {
            frame_hide_names(&sides[1].frame);
            sides[1].frame.source.strategy = "right side";
        }
    }
    if (frame->exported)
        sides[1].frame.run.last_step = sides[1].frame.run.step;
    follow_first(sides);

    werase(screen->window);
    const struct theme theme = theme_for(screen->theme, scene_molecule(frame->scene));
    struct canvas canvas = *screen;
    canvas.theme = &theme;
    *shared = plan(sides, canvas.width, canvas.height);
    layout_draw_borders(&canvas, panes, 2 * PANE_COUNT + 1);
    for (int i = 0; i < 2; i++)
        draw_side(&sides[i], &canvas, frame->run.parted);
    if (!view->code_held)
        second_view->code_offset = second_view->code_top - view->code_top;
    struct side *speaking = narrator(sides);
    if (shared->width)
        draw_narration(speaking, &canvas, *shared, frame->run.parted);

    struct frame both = *frame;
    both.source.strategy = "side by side";
    header_draw(&canvas, &both);
    const struct canvas bar =
        canvas_part(&canvas, (struct rect){ 0, canvas.height - 1, canvas.width, 1 });
    key_bar_draw(&bar, &speaking->frame, speaking->view);
    return true;
}
