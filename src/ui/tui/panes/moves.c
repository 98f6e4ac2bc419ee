/* A challenge's list of moves: a row for each thread, which keeps its place and its key. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/tui/board.h"
#include "ui/tui/keys.h"
#include "ui/tui/panes/panes.h"

enum { NAME_X = 4, LAST_DIGIT = 9, LEAST_LINE = 12, WIDEST_ROW = 64 };

static struct actor_name name_of(const struct frame *frame, struct actor actor)
{
    return actor_name(scene_molecule(frame->scene), actor);
}

static void replace(struct text_line *line, const char *part, const char *shorter)
{
    for (const char *at; (at = strstr(line->text, part));)
        *line =
            text_format("%.*s%s%s", (int)(at - line->text), line->text, shorter, at + strlen(part));
}

/* A line that is too wide loses what most lines repeat. */
static struct text_line source_line(const struct frame *frame, const struct scene_thread *thread,
                                    int width)
{
    static const char *const needless[] = { "&w->", "w->", "pthread_", ";" };
    const int line = thread->line;
    const int8_t element = thread->actor.element;
    const char *text = frame->source.text;
    for (int at = 1; at < line && strchr(text, '\n'); at++)
        text = strchr(text, '\n') + 1;
    text += strspn(text, " ");
    struct text_line out = text_format("%.*s", line > 0 ? (int)strcspn(text, "\n") : 0, text);
    if (text_width(out.text) > width && element != NO_ELEMENT)
        replace(&out, "me->element", scene_molecule(frame->scene)->symbol[element]);
    for (size_t i = 0; i < ARRAY_LEN(needless) && text_width(out.text) > width; i++)
        replace(&out, needless[i], "");
    return out;
}

/* What tells this step from the others on its line; "" if the line says it all. */
static const char *step_word(const struct scene_thread *thread)
{
    static const char *const words[OP_COUNT] = {
        [OP_BOND_BEGIN] = "begins",     [OP_BOND_END] = "ends",      [OP_RELOCK] = "locks",
        [OP_COND_WAIT] = "sleeps",      [OP_BARRIER_OPEN] = "opens", [OP_READ] = "reads",
        [OP_BARRIER_RETURN] = "passes", [OP_WRITE] = "writes",       [OP_THREAD_START] = "starts",
    };
    return words[thread->op] ? words[thread->op] : "";
}

static struct text_line effect_words(const struct frame *frame, const struct possible_move *move,
                                     const struct scene_thread *thread)
{
    static const char *const words[] = { [EFFECT_ARRIVES] = "",
                                         [EFFECT_BLOCKS] = "sleeps",
                                         [EFFECT_TIMES_OUT] = "times out",
                                         [EFFECT_WAKES_SPURIOUSLY] = "wakes spuriously",
                                         [EFFECT_FAILS_SPURIOUSLY] = "fails spuriously" };
    if (move->effect == EFFECT_WAKES)
        return text_format("wakes %s", name_of(frame, move->sleeper).text);
    return text_format("%s", move->effect == EFFECT_RUNS ? step_word(thread) : words[move->effect]);
}

static void click_presses(const struct canvas *line, int x, int width, int key)
{
    canvas_target(line, (struct rect){ x, 0, width, 1 },
                  (struct target){ .kind = TARGET_KEY, .value = key });
}

/* "wakes H3/H4", each of which takes a click. Returns where it starts; it is not drawn, and that is
 * the right edge, if it would leave no room for the source. */
static int draw_choices(const struct canvas *line, const struct frame *frame,
                        const struct board_row *row, const struct scene_thread *thread)
{
    const struct board *board = frame->board;
    struct text_line words[MOST_CHALLENGE_ATOMS];
    if (row->count > (int)ARRAY_LEN(words))
        return line->width;
    int width = -1;
    for (int i = 0; i < row->count; i++) {
        const struct possible_move *move = &board->moves.items[row->first + i];
        words[i] = i && move->sleeper.number ? text_format("%s", name_of(frame, move->sleeper).text)
                                             : effect_words(frame, move, thread);
        width += text_width(words[i].text) + 1;
    }
    if (row->count > 1 && width > line->width - LEAST_LINE)
        return line->width;
    for (int i = 0, x = line->width - width; i < row->count; i++) {
        const int move = row->first + i;
        const bool blocks = board->moves.items[move].effect == EFFECT_BLOCKS;
        const bool picked = row->count > 1 && move == board->picked_move;
        x = i ? canvas_text(line, x, 0, ink(HUE_PLAIN), "/") : x;
        click_presses(line, x, text_width(words[i].text), KEY_POSSIBLE_MOVE + move);
        x = canvas_text(line, x, 0,
                        picked ? filled(HUE_ACCENT) : ink(blocks ? HUE_WARNING : HUE_ACCENT),
                        words[i].text);
    }
    return line->width - width;
}

static void draw_next_line(const struct canvas *line, const struct frame *frame,
                           const struct board_row *row, const struct scene_thread *thread)
{
    int end = draw_choices(line, frame, row, thread);
    if (end == line->width && row->count > 1) {
        const struct text_line count = text_format("%d choices", row->count);
        end -= text_width(count.text);
        canvas_text(line, end, 0, ink(HUE_ACCENT), count.text);
    }
    const struct canvas room =
        canvas_part(line, (struct rect){ 0, 0, end - (end < line->width), 1 });
    canvas_print(&room, 0, 0, bold(HUE_PLAIN), "%s", source_line(frame, thread, room.width).text);
}

static struct text_line idle_words(const struct frame *frame, struct actor actor,
                                   const struct scene_thread *thread, int width)
{
    if (!thread || thread->left)
        return text_format(thread || actor.number <=
                                         scene_status(frame->scene)->arrived[actor.element]
                               ? "finished"
                               : "comes later");
    return text_format("%s%s", thread->asleep ? "zz " : "",
                       source_line(frame, thread, width - 3).text);
}

/* Returns the rest of the line. */
static struct canvas draw_key(const struct canvas *line, int digit, bool picked, bool able)
{
    if (picked)
        canvas_text(line, 0, 0, bold(HUE_PLAIN), "▶");
    if (able && digit <= LAST_DIGIT)
        canvas_print(line, 1, 0, filled(HUE_ACCENT), " %d ", digit);
    return canvas_part(line, (struct rect){ NAME_X + 1, 0, line->width, 1 });
}

static void draw_row(const struct canvas *line, const struct frame *frame, int index)
{
    const struct board *board = frame->board;
    const struct board_row *row = &board->rows[index];
    const struct scene_thread *thread = scene_namesake(frame->scene, row->thread);
    click_presses(line, 0, line->width, KEY_ROW + index);
    const struct canvas named =
        draw_key(line, index + 1, index == board->picked_row && row->count, row->count);
    const int x = 1 + canvas_text(&named, 0, 0,
                                  thread ? atom_style(frame->scene, thread->actor)
                                         : ink(theme_element_hue(row->thread.element)),
                                  name_of(frame, row->thread).text);
    const struct canvas rest = canvas_part(&named, (struct rect){ x, 0, named.width, 1 });
    if (!row->count)
        canvas_print(&rest, 0, 0, ink(HUE_MUTED), "%s",
                     idle_words(frame, row->thread, thread, rest.width).text);
    else if (thread)
        draw_next_line(&rest, frame, row, thread);
    else
        canvas_text(&rest, 0, 0, bold(HUE_PLAIN), "arrives");
}

static void draw_choice(const struct canvas *line, const struct frame *frame, int move)
{
    const struct possible_move *possible = &frame->board->moves.items[move];
    const struct text_line words =
        effect_words(frame, possible, scene_namesake(frame->scene, possible->thread));
    click_presses(line, 0, line->width, KEY_POSSIBLE_MOVE + move);
    const struct canvas rest = draw_key(line, board_choice_digit(frame->board, move),
                                        move == frame->board->picked_move, true);
    canvas_print(&rest, 0, 0, bold(HUE_PLAIN), "%s %s", name_of(frame, possible->thread).text,
                 *words.text ? words.text : "goes on");
}

/* A pane that is too short keeps the picked row in sight, and says that there are more. */
void moves_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct board *board = frame->board;
    const struct board_row *chosen = board->choosing ? &board->rows[board->picked_row] : NULL;
    const int count = chosen ? chosen->count : board->row_count;
    const int picked = chosen ? board->picked_move - chosen->first : board->picked_row;
    const int rows = canvas->height - (count > canvas->height && canvas->height > 1);
    const int top = clamp(picked - rows / 2, 0, count - rows);
    for (int y = 0; y < rows && top + y < count; y++) {
        const struct canvas line =
            canvas_part(canvas, (struct rect){ 0, y, smaller(canvas->width - 1, WIDEST_ROW), 1 });
        if (chosen)
            draw_choice(&line, frame, chosen->first + top + y);
        else
            draw_row(&line, frame, top + y);
    }
    const struct canvas foot =
        canvas_part(canvas, (struct rect){ 0, canvas->height - 1, canvas->width, 1 });
    if (rows < canvas->height || (chosen && count < rows)) {
        const bool more = rows < canvas->height;
        canvas_text(&foot, 1, 0, ink(HUE_PLAIN),
                    more ? text_format("Tab  %d more", count - rows).text : "Esc  other threads");
        click_presses(&foot, 0, foot.width, more ? '\t' : KEY_ESCAPE);
    }
}

void moves_draw_groups(const struct canvas *edge, const struct frame *frame)
{
    const struct validator *validator = scene_validator(frame->scene);
    const struct molecule *molecule = scene_molecule(frame->scene);
    const struct canvas ruler = canvas_part(edge, (struct rect){ 0, 0, edge->width, 0 });
    int x = edge->width;
    for (uint64_t number = validator_group_count(validator); number > 0; number--) {
        const struct group *group = validator_group(validator, number);
        const int width = group ? atom_symbols(&ruler, (struct point){ 0, 0 }, molecule, group) : x;
        if (width + 2 > x)
            return;
        canvas_fill(edge, (struct rect){ x - width - 2, 0, width + 2, 1 }, ink(HUE_PLAIN), " ");
        x -= width + 1;
        atom_symbols(edge, (struct point){ x, 0 }, molecule, group);
    }
}
