/* The strategy's source, with each thread named at the call that it stands before. */
#include <string.h>

#include "base/text.h"
#include "ui/tui/draw/atom.h"
#include "ui/tui/draw/outline.h"
#include "ui/tui/draw/syntax.h"
#include "ui/tui/panes/panes.h"

enum { NAMES_ASKED = 8, LEAST_GUTTER = 8, WIDEST_GUTTER = 24, NUMBER_WIDTH = 4, LINES_AHEAD = 2 };
enum { HANGING_INDENT = 4, MOST_ROWS_A_LINE = 3, LEAST_ROWS_TO_WRAP_COMMENTS = 8 };

/* What goes on to another row when a line is too long. The rest is cut. */
enum wrap { WRAP_NOTHING, WRAP_CODE, WRAP_ALL };

/* Where a reader of the source has got to. */
struct cursor {
    syntax_reader *read;
    const char *text;
    enum wrap wrap;
    bool narrow; /* the source is too wide, and gives up half of its indentation */
    bool hide_flaw;
    bool in_comment;
    bool in_flaw; /* the comment is one that gives the flaw away */
};

int code_columns(const char *source)
{
    int columns = CODE_COLUMNS;
    while (*source) {
        const int length = (int)strcspn(source, "\n");
        columns = larger(columns, text_width(text_format("%.*s", length, source).text));
        source += length + (source[length] == '\n');
    }
    return columns;
}

/* The thread that the pane follows; NULL if it stands at no line. */
static const struct scene_thread *focus_of(const struct frame *frame, const struct view *view)
{
    const struct actor actor =
        view->picked.number ? view->picked : scene_status(frame->scene)->acted;
    const struct scene_thread *thread = actor.number ? scene_thread(frame->scene, actor) : NULL;
    return thread && thread->line > 0 ? thread : NULL;
}

static bool is_faulty(const struct scene *scene, int line)
{
    const int *faulty_lines = scene_status(scene)->faulty_lines;
    return line == faulty_lines[0] || line == faulty_lines[1];
}

static bool is_marked(const struct scene *scene, int line)
{
    return is_faulty(scene, line) || scene_threads_at(scene, line, NULL, 0);
}

/* The first and last lines that are marked, if they fit on one page with `line`. */
static void widen_to_threads(const struct scene *scene, int rows, int *first, int *last)
{
    const int line = *first;
    for (int distance = 1; distance < rows; distance++) {
        if (line + distance - *first < rows && is_marked(scene, line + distance))
            *last = line + distance;
        if (line - distance > 0 && *last - (line - distance) < rows &&
            is_marked(scene, line - distance))
            *first = line - distance;
    }
}

/* Scroll as little as will show the focus and the threads near it. After a jump to another page,
 * the lines that the thread will run next matter most. */
static int follow(int top, int rows, const struct scene *scene, int line)
{
    if (line <= top - rows || line > top + rows + 2)
        top = line - 1 - rows / 4;
    int first = line, last = line;
    widen_to_threads(scene, rows, &first, &last);
    /* The line before a wait is often its test. */
    top = larger(smaller(top, line - 2), line + LINES_AHEAD - rows);
    return clamp(top, last - rows, first - 1);
}

/* With no thread in focus the page stays put, but for showing the line before its first thread.
 * If it shows none, it goes to the oldest, or to where the last one left. */
static int stay(int top, int rows, const struct scene *scene)
{
    for (int line = top + 1; line <= top + rows; line++)
        if (scene_threads_at(scene, line, NULL, 0))
            return top - (line == top + 1 && top > 0 && !is_marked(scene, top));
    const struct actor oldest = scene_next_thread(scene, (struct actor){ 0 });
    const struct scene_thread *thread = oldest.number ? scene_thread(scene, oldest) : NULL;
    const int line = thread && thread->line > 0 ? thread->line : scene_status(scene)->last_line;
    return line > 0 && (line <= top || line > top + rows) ? follow(top, rows, scene, line) : top;
}

/* A function that fits is shown whole, so that it stays still while threads pass through it. */
static bool show_whole(struct function_lines function, int rows, int *top)
{
    if (!function.last || function.last - function.brace - 1 > rows)
        return false;
    const int spare = rows - (function.last - function.first + 1);
    if (spare == -1) /* the closing brace is missed less than half of the signature */
        *top = function.first - 1;
    else if (spare < 0)
        *top = smaller(function.last - rows, function.brace);
    else if (*top >= function.first || *top + rows < function.last)
        *top = function.first - 1 - spare / 3;
    return true;
}

/* The function that threads run. */
static int opening_top(const struct frame *frame, int rows)
{
    struct function_lines function = outline_function_named(
        frame->source.text, frame_runs_users_file(frame) ? "hydrogen" : "join");
    if (!function.last) /* the library's own source */
        function = outline_function_named(frame->source.text, "join_element");
    int top = function.first;
    if (show_whole(function, rows, &top))
        return top;
    return function.brace - function.first < rows / 4 ? function.first - 1 : function.brace;
}

static int top_for(const struct scene_thread *focus, int top, int rows, const struct frame *frame)
{
    if (!focus && !scene_status(frame->scene)->last_line)
        return opening_top(frame, rows);
    const int line = focus ? focus->line : scene_status(frame->scene)->last_line;
    if (!focus && (line <= top || line > top + rows))
        return stay(top, rows, frame->scene);
    if (show_whole(outline_function_at(frame->source.text, line), rows, &top))
        return top;
    return focus ? follow(top, rows, frame->scene, line) : stay(top, rows, frame->scene);
}

static void scroll_to(const struct scene_thread *focus, int rows, const struct frame *frame,
                      struct view *view)
{
    struct code_page *page = &view->code_pages[frame->run.step % CODE_PAGES];
    int top = view->code_top;
    if (!view->code_held)
        top = top_for(focus, page->rows == rows && page->step == frame->run.step ? page->top : top,
                      rows, frame);
    view->code_top = clamp(top, 0, outline_line_count(frame->source.text) - rows);
    if (!view->code_held)
        *page = (struct code_page){ frame->run.step, rows, view->code_top };
}

/* Draws a name that ends at column `end`, and returns where it starts. */
static int draw_name(const struct canvas *gutter, int end, const struct scene *scene,
                     struct actor actor)
{
    const struct actor_name name = actor_name(scene_molecule(scene), actor);
    const int x = end - text_width(name.text);
    canvas_text(gutter, x, 0, atom_style(scene, actor), name.text);
    canvas_target(gutter, (struct rect){ x, 0, end - x, 1 },
                  (struct target){ .kind = TARGET_THREAD, .thread = actor });
    return x;
}

/* "+3 H3 ▶O1": the thread in focus is nearest to the code. False if no thread is at this line. */
static bool draw_names(const struct canvas *gutter, const struct scene *scene, int line,
                       const struct scene_thread *focus)
{
    struct actor actors[NAMES_ASKED];
    const size_t total = scene_threads_at(scene, line, actors, NAMES_ASKED);
    const bool focused = focus && focus->line == line;
    size_t left = total - (focused && total);
    int end = gutter->width;
    if (focused) {
        end = draw_name(gutter, end, scene, focus->actor) - 1;
        canvas_text(gutter, end--, 0, bold(HUE_PLAIN), "▶");
    }

    struct actor shown[NAMES_ASKED];
    int count = 0;
    for (int i = 0, room = end; i < NAMES_ASKED && (size_t)i < total; i++) {
        if (focused && actor_same(actors[i], focus->actor))
            continue;
        room -= text_width(actor_name(scene_molecule(scene), actors[i]).text) + 1;
        if (room + 1 < (left > 1 ? snprintf(NULL, 0, "+%zu ", left - 1) : 0))
            break;
        shown[count++] = actors[i];
        left--;
    }
    while (count > 0)
        end = draw_name(gutter, end, scene, shown[--count]) - 1;
    const struct text_line more = text_format("+%zu", left);
    if (left && text_width(more.text) <= end + 1)
        canvas_text(gutter, larger(0, end - text_width(more.text)), 0, ink(HUE_PLAIN), more.text);
    return total > 0;
}

static bool opens_flaw(const char *comment)
{
    return text_starts_with(comment + strspn(comment, "/* "), "Flaw:");
}

/* Where a line is being drawn. */
struct pen {
    const struct canvas *canvas;
    int x, y, last_y;
    int hang; /* the column at which a further row starts */
};

/* A row may end after a space or an opening bracket. */
static void put_token(struct pen *pen, const char *text, size_t length, bool wraps,
                      struct style style)
{
    for (const char *const end = text + length; text < end;) {
        const size_t letters = strcspn(text, " (\n");
        const size_t word = letters + (text[letters] == '(');
        if (wraps && pen->x > pen->hang && pen->y < pen->last_y && strchr(" (", text[-1]) && word &&
            pen->x + text_width(text_format("%.*s", (int)word, text).text) > pen->canvas->width) {
            pen->x = pen->hang;
            pen->y++;
        }
        const int taken = smaller((int)letters + 1, (int)(end - text));
        const struct text_line piece = text_format("%.*s", taken, text);
        canvas_text(pen->canvas, pen->x, pen->y, style, piece.text);
        if (pen->x + text_width(piece.text) - (text[taken - 1] == ' ') > pen->canvas->width &&
            *text != ' ')
            canvas_text(pen->canvas, pen->canvas->width - 1, pen->y, ink(HUE_MUTED), "…");
        pen->x += text_width(piece.text);
        text += taken;
    }
}

/* Moves the cursor to the next line, and returns the rows that this one took. With no canvas it
 * only moves the cursor, and a canvas of no height counts the rows. */
static int draw_line(const struct canvas *canvas, int y, struct cursor *cursor,
                     const struct style *mark)
{
    static const enum hue hues[] = { [SYNTAX_COMMENT] = HUE_MUTED,
                                     [SYNTAX_KEYWORD] = HUE_KEYWORD,
                                     [SYNTAX_CALL] = HUE_ACCENT,
                                     [SYNTAX_LITERAL] = HUE_GOOD };
    const char *text = cursor->text + (cursor->narrow ? strspn(cursor->text, " ") / 2 : 0);
    const char *const start = text + strspn(text, " \t");
    struct pen pen = { canvas, 0, y, y + MOST_ROWS_A_LINE - 1,
                       (int)(start - text) + HANGING_INDENT };

    /* A comment in // runs on over the // lines that follow it. */
    cursor->in_flaw &= cursor->in_comment || text_starts_with(start, "//");
    while (*text && *text != '\n') {
        const struct syntax_token token = cursor->read(text, &cursor->in_comment);
        const bool comment = token.kind == SYNTAX_COMMENT;
        const bool opens = comment && cursor->hide_flaw && !cursor->in_flaw && opens_flaw(text);
        cursor->in_flaw |= opens;
        if (canvas && opens)
            pen.x = canvas_text(canvas, pen.x, pen.y, ink(HUE_MUTED),
                                "/* Hidden until the run shows it. */");
        else if (canvas && !(comment && cursor->in_flaw))
            put_token(&pen, text, token.length, cursor->wrap >= (comment ? WRAP_ALL : WRAP_CODE),
                      mark && text >= start ? *mark : ink(hues[token.kind]));
        text += token.length;
    }
    cursor->text = text + (*text == '\n');
    return pen.y - y + 1;
}

static struct cursor skip_lines(struct cursor cursor, int count)
{
    for (; count > 0 && *cursor.text; count--)
        draw_line(NULL, 0, &cursor, NULL);
    return cursor;
}

/* Scrolling counts a row a line. This is how many more must go off the top for `last` to show
 * whole, where lines wrap. */
static int excess_lines(const struct canvas *page, struct cursor at_top, int top, int last)
{
    const struct canvas ruler = canvas_part(page, (struct rect){ 0, 0, page->width, 0 });
    struct cursor cursor = at_top;
    int rows = 0, excess = 0;
    for (int line = top + 1; line <= last; line++)
        rows += draw_line(&ruler, 0, &cursor, NULL);
    for (; rows > page->height && top + excess + 1 < last; excess++)
        rows -= draw_line(&ruler, 0, &at_top, NULL);
    return excess;
}

static void draw_margin(const struct canvas *margin, const struct frame *frame, int line,
                        const struct scene_thread *focus)
{
    const bool roomy = margin->width >= CODE_GUTTER + NUMBER_WIDTH;
    const int left = roomy ? NUMBER_WIDTH + 1 : 0, rule = margin->width - 2;
    const struct canvas gutter = canvas_part(margin, (struct rect){ left, 0, rule - 1 - left, 1 });
    const bool named = draw_names(&gutter, frame->scene, line, focus);
    /* The narration of a user's file speaks of lines by number. */
    if (roomy || (!named && frame_runs_users_file(frame)))
        canvas_print(margin, 0, 0, ink(HUE_MUTED), "%*d", roomy ? NUMBER_WIDTH : rule - 1, line);
    if (is_faulty(frame->scene, line))
        canvas_text(margin, rule, 0, bold(HUE_BAD), "✗");
    else if (frame->source.differs && frame->source.differs[line])
        canvas_text(margin, rule, 0, filled(HUE_WARNING), "*");
}

void code_draw(const struct canvas *canvas, const struct frame *frame, struct view *view)
{
    const struct scene_thread *focus = focus_of(frame, view);
    scroll_to(focus, canvas->height, frame, view);

    const int columns = code_columns(frame->source.text);
    const int gutter =
        clamp(canvas->width - columns,
              smaller(CODE_GUTTER, larger(LEAST_GUTTER, canvas->width / 4)), WIDEST_GUTTER);
    const struct canvas page =
        canvas_part(canvas, (struct rect){ gutter, 0, canvas->width, canvas->height });
    /* The built-in strategies are written to fit, and stay still in a pane that is too narrow. */
    struct cursor cursor = {
        syntax_for(frame->source.file),
        .text = frame->source.text,
        .wrap = columns == CODE_COLUMNS                     ? WRAP_NOTHING
                : page.height < LEAST_ROWS_TO_WRAP_COMMENTS ? WRAP_CODE
                                                            : WRAP_ALL,
        .narrow = columns > page.width,
        .hide_flaw =
            frame->board ? !frame->board->won_at : scene_status(frame->scene)->broken == RULE_COUNT,
    };
    int top = view->code_top;
    cursor = skip_lines(cursor, top);
    const int count = outline_line_count(frame->source.text);
    const int last = view->code_held ? (top && top + page.height >= count ? count : 0)
                     : focus         ? focus->line
                                     : 0;
    const int excess = cursor.narrow ? excess_lines(&page, cursor, top, last) : 0;
    cursor = skip_lines(cursor, excess);
    top += excess;
    for (int y = 0, line = top + 1; *cursor.text && y < canvas->height; line++) {
        const bool faulty = is_faulty(frame->scene, line);
        const struct style mark = filled(faulty ? HUE_BAD : HUE_ACCENT);
        const int rows =
            draw_line(&page, y, &cursor, faulty || (focus && focus->line == line) ? &mark : NULL);
        canvas_fill(canvas, (struct rect){ gutter - 2, y, 1, rows }, ink(HUE_MUTED), "│");
        const struct canvas margin = canvas_part(canvas, (struct rect){ 0, y, gutter, 1 });
        draw_margin(&margin, frame, line, focus);
        y += rows;
    }
}

int code_line_on_show(const struct frame *frame, const struct view *view)
{
    const struct scene_thread *focus = focus_of(frame, view);
    const int faulty = scene_status(frame->scene)->faulty_lines[0];
    if (!view->code_held && (focus || faulty))
        return focus ? focus->line : faulty;
    return view->code_top + 1;
}

void code_draw_listing(const struct canvas *canvas, const struct session_source *source, int top,
                       int faulty)
{
    const struct canvas page =
        canvas_part(canvas, (struct rect){ NUMBER_WIDTH + 3, 0, canvas->width, canvas->height });
    const struct style mark = filled(HUE_BAD);
    struct cursor cursor =
        skip_lines((struct cursor){ syntax_for(source->file), .text = source->text }, top);
    for (int y = 0; *cursor.text && y < canvas->height; y++) {
        const int line = top + y + 1;
        draw_line(&page, y, &cursor, line == faulty ? &mark : NULL);
        const int x = canvas_print(canvas, 0, y, ink(HUE_MUTED), "%*d ", NUMBER_WIDTH, line);
        canvas_text(canvas, x, y, line == faulty ? bold(HUE_BAD) : ink(HUE_MUTED),
                    line == faulty ? "✗" : "│");
    }
}
