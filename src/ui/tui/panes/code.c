/* The strategy's source, with each thread marked at the call that it stands before. */
#include <string.h>

#include "ui/tui/draw/atom.h"
#include "ui/tui/draw/syntax.h"
#include "ui/tui/panes/panes.h"

enum { NAMES_ASKED = 6, WIDEST_GUTTER = 16, LINES_AHEAD = 2 };

int code_rows(const char *source)
{
    int rows = 0;
    for (; *source; rows++) {
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    return rows;
}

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

static void draw_gutter(const struct canvas *gutter, const struct scene *scene, int line,
                        const struct scene_thread *focus)
{
    struct actor actors[NAMES_ASKED];
    const size_t total = scene_threads_at(scene, line, actors, NAMES_ASKED);
    if (!total) {
        canvas_print(gutter, 0, 0, ink(HUE_MUTED), "%*d", gutter->width, line);
        return;
    }
    if (focus && focus->line == line) {
        size_t index = 0;
        while (index + 1 < total && index + 1 < NAMES_ASKED &&
               !actor_same(actors[index], focus->actor))
            index++;
        memmove(actors + 1, actors, index * sizeof *actors);
        actors[0] = focus->actor;
    }
    const struct canvas ruler = canvas_part(gutter, (struct rect){ 0, 0, gutter->width, 0 });
    const int width = atom_names(&ruler, (struct point){ 0, 0 }, scene, actors, NAMES_ASKED, total);
    atom_names(gutter, (struct point){ gutter->width - width, 0 }, scene, actors, NAMES_ASKED,
               total);
}

/* Returns the next line. */
static const char *draw_line(const struct canvas *canvas, int y, const char *text, bool *in_comment,
                             const struct style *mark)
{
    static const enum hue hues[] = { [SYNTAX_COMMENT] = HUE_MUTED,
                                     [SYNTAX_KEYWORD] = HUE_KEYWORD,
                                     [SYNTAX_CALL] = HUE_ACCENT,
                                     [SYNTAX_LITERAL] = HUE_GOOD };
    struct text_line line = text_format("%.*s", (int)strcspn(text, "\n"), text);
    struct canvas clip = *canvas;
    if (y >= 0 && text_width(line.text) > canvas->width)
        canvas_text(canvas, --clip.width, y, ink(HUE_MUTED), "…");

    const char *const start = text + strspn(text, " \t");
    for (int x = 0; *text && *text != '\n';) {
        const struct syntax_token token = syntax_token(text, in_comment);
        if (y >= 0 && x < clip.width) {
            snprintf(line.text, sizeof line.text, "%.*s", (int)token.length, text);
            x = canvas_text(&clip, x, y, mark && text >= start ? *mark : ink(hues[token.kind]),
                            line.text);
        }
        text += token.length;
    }
    return text + (*text == '\n');
}

static void scroll_to(const struct scene_thread *focus, int rows, const struct frame *frame,
                      struct view *view)
{
    struct code_page *page = &view->code_pages[frame->run.step % CODE_PAGES];
    int top = view->code_top;
    if (!view->code_held) {
        if (page->drawn && page->step == frame->run.step)
            top = page->top;
        top = focus ? follow(top, rows, frame->scene, focus->line) : stay(top, rows, frame->scene);
    }
    view->code_top = clamp(top, 0, code_rows(frame->source.text) - rows);
    if (!view->code_held)
        *page = (struct code_page){ true, frame->run.step, view->code_top };
}

void code_draw(const struct canvas *canvas, const struct frame *frame, struct view *view)
{
    const struct scene_thread *focus = focus_of(frame, view);
    scroll_to(focus, canvas->height, frame, view);

    const int columns = code_columns(frame->source.text);
    const int gutter = clamp(canvas->width - columns - 1, CODE_GUTTER, WIDEST_GUTTER);
    const struct canvas page =
        canvas_part(canvas, (struct rect){ gutter, 0, canvas->width, canvas->height });
    const char *text = frame->source.text;
    bool in_comment = false;
    for (int y = -view->code_top; *text && y < canvas->height; y++) {
        const int line = view->code_top + y + 1;
        const bool current = focus && focus->line == line;
        const bool faulty = is_faulty(frame->scene, line);
        const struct style mark = filled(faulty ? HUE_BAD : HUE_ACCENT);
        /* A source that is too wide gives up half of its indentation. */
        if (columns > canvas->width - gutter)
            text += strspn(text, " ") / 2;
        /* Names take a column of the line's indentation, so that three fit clear of the border. */
        const int edge = gutter - 1 + (*text == ' ' && is_marked(frame->scene, line));
        text = draw_line(&page, y, text, &in_comment, current || faulty ? &mark : NULL);
        if (y < 0)
            continue;
        const struct canvas margin = canvas_part(canvas, (struct rect){ 1, y, edge - 1, 1 });
        draw_gutter(&margin, frame->scene, line, focus);
        if (faulty)
            canvas_text(canvas, edge, y, bold(HUE_BAD), "✗");
        else if (current)
            canvas_text(canvas, edge, y, bold(HUE_PLAIN), "▶");
    }
}
