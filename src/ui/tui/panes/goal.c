/* The bottom pane of a challenge: its goal, its hints and its result, over the narration. */
#include <inttypes.h>

#include "base/text.h"
#include "ui/tui/board.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/rule_words.h"

#define ADD(line, ...) text_append((line).text, sizeof(line).text, __VA_ARGS__)

struct banner {
    struct text_line words; /* empty for none */
    enum hue hue;
};

static struct text_line steps(uint64_t count)
{
    return text_format("%" PRIu64 " step%s", count, count == 1 ? "" : "s");
}

/* 0 if it is not known. */
static uint64_t shortest_of(const struct board *board)
{
    return board->advice.exact ? (uint64_t)board->advice.shortest : 0;
}

static struct text_line win_words(const struct board *board)
{
    struct text_line line = text_format("You broke it in %s", steps(board->won_at).text);
    if (shortest_of(board) == board->won_at)
        ADD(line, ", and there is no shorter way!");
    else if (shortest_of(board))
        ADD(line, "! The shortest way takes %" PRIu64 ".", shortest_of(board));
    else
        ADD(line, "!");
    if (board->won_at < board->best)
        ADD(line, " A new best.");
    return line;
}

static struct text_line move_words(const struct frame *frame, const struct move *move)
{
    const struct molecule *molecule = scene_molecule(frame->scene);
    const struct scene_thread *thread = scene_namesake(frame->scene, move->thread);
    const struct actor_name name = actor_name(molecule, move->thread);
    if (!thread)
        return text_format("let %s arrive", name.text);
    if (move->kind == MOVE_SPURIOUS)
        return text_format(thread->asleep ? "wake %s spuriously" : "let %s fail", name.text);
    if (move->sleeper.number)
        return text_format("let %s wake %s", name.text, actor_name(molecule, move->sleeper).text);
    return text_format(thread->asleep ? "let %s time out" : "move %s", name.text);
}

static struct banner advice_banner(const struct frame *frame)
{
    const struct board *board = frame->board;
    const struct advice *advice = &board->advice;
    if (advice->outlook == OUTLOOK_NEVER)
        return (struct banner){ text_format("No schedule of these %d atoms can win: the search "
                                            "tried every one.",
                                            board->atom_count),
                                HUE_GOOD };
    if (!board->advised)
        return (struct banner){ { "Searching for the best move…" }, HUE_ACCENT };
    if (advice->outlook == OUTLOOK_UNKNOWN)
        return (struct banner){ text_format("No move to suggest: %s.", advice->reason),
                                HUE_ACCENT };
    if (advice->outlook == OUTLOOK_WINNABLE && advice->steps == 0)
        return (struct banner){ { "The search finds the rule broken already, but this run does not "
                                  "show it. Press v for its account." },
                                HUE_ACCENT };
    if (advice->outlook == OUTLOOK_LOST)
        return (struct banner){ text_format("%s Go back %s: press . to do so.",
                                            advice->exact ? "You cannot win from here."
                                                          : "The search sees no win from here.",
                                            steps((uint64_t)advice->back).text),
                                HUE_BAD };
    struct text_line line =
        text_format("Best move: %s. Press . to take it.", move_words(frame, &advice->move).text);
    if (advice->exact)
        ADD(line, " You can win in %s.", steps((uint64_t)advice->steps).text);
    return (struct banner){ line, HUE_ACCENT };
}

/* From the top down. */
static void gather(struct banner banners[2], const struct frame *frame)
{
    const struct board *board = frame->board;
    if (board->won_at) {
        const struct verdict *verdict = validator_verdict(scene_validator(frame->scene));
        banners[0] =
            (struct banner){ text_format("%s.", verdict->findings[board->goal].cause), HUE_BAD };
        banners[1] = (struct banner){ win_words(board), HUE_GOOD };
    } else if (board->hinting || board->advice.outlook == OUTLOOK_NEVER) {
        if (board->hinting && board->hint)
            banners[0] = (struct banner){ text_format("Hint %zu of %zu: %s", board->hint_number,
                                                      frame->scenario->hint_count, board->hint),
                                          HUE_WARNING };
        banners[1] = advice_banner(frame);
    } else if (!board->moves.count) {
        banners[1] = (struct banner){ { "The run is over, and you have not won. Undo with ←, "
                                        "or press i for a hint." },
                                      HUE_WARNING };
    }
}

/* Fill the foot of `rest`, and shorten it. */
static void draw_banner(struct canvas *rest, const struct banner *banner)
{
    if (!*banner->words.text)
        return;
    const int rows = smaller(text_rows(banner->words.text, rest->width - 2), rest->height);
    const struct canvas block =
        canvas_part(rest, (struct rect){ 0, rest->height - rows, rest->width, rows });
    const struct canvas column = canvas_inset(&block, 1, 0);
    canvas_clear(&block, filled(banner->hue));
    canvas_paragraph(&column, 0, 0, filled(banner->hue), banner->words.text);
    rest->height -= rows;
}

void goal_draw(const struct canvas *canvas, const struct frame *frame, struct view *view)
{
    struct banner banners[2] = { 0 };
    if (!*view->message.text)
        gather(banners, frame);
    struct canvas rest = *canvas;
    draw_banner(&rest, &banners[1]);
    draw_banner(&rest, &banners[0]);
    if (rest.height == 0 || (frame->board->won_at && !*view->message.text && !view->enlarged) ||
        (*banners[0].words.text && frame->run.step == 0))
        return;
    if (frame->run.step == 0 && !frame->scenario->description && !*view->message.text) {
        const struct canvas column = canvas_inset(&rest, 1, 0);
        canvas_paragraph(&column, 0, 0, bold(HUE_PLAIN),
                         "You are the scheduler. Press a thread's number to give it one step.");
        return;
    }
    /* Another rule's alarm would pass for a win, so it stays a line of the narration. */
    const struct actor picked = view->picked;
    view->read_before = UINT64_MAX;
    view->picked = *banners[1].words.text ? NOBODY : picked;
    narration_draw(&rest, frame, view);
    view->picked = picked;
}

void goal_draw_edges(const struct canvas *top, const struct canvas *bottom,
                     const struct frame *frame)
{
    const struct board *board = frame->board;
    const struct text_line step = text_format(" step %" PRIu64 " ", frame->run.step);
    const int end = top->width - text_width(step.text);
    const struct canvas title = canvas_part(top, (struct rect){ 0, 0, end - 1, 1 });
    canvas_text(top, end, 0, bold(HUE_PLAIN), step.text);
    const int x = canvas_text(&title, 0, 0, filled(board->won_at ? HUE_GOOD : HUE_WARNING),
                              board->won_at ? " ✓ Goal " : " Goal ");
    canvas_print(&title, x, 0, bold(HUE_PLAIN), " %s ", rule_goal(frame->scene, board->goal).text);

    struct text_line score = { "" };
    const bool beaten = board->best && board->won_at && board->won_at < board->best;
    if (shortest_of(board))
        ADD(score, " shortest: %s ", steps(shortest_of(board)).text);
    if (board->best)
        ADD(score, " your best: %" PRIu64 " ", beaten ? board->won_at : board->best);
    canvas_text(bottom, 0, 0, ink(HUE_PLAIN), score.text);

    if (!board->won_at || frame->lesson.number == frame->lesson.count)
        return;
    const char *cue = " Press ] for the next one ▶ ";
    const struct rect rect = { bottom->width - text_width(cue), 0, text_width(cue), 1 };
    canvas_text(bottom, rect.x, 0, filled(HUE_ACCENT), cue);
    canvas_target(bottom, rect, (struct target){ .kind = TARGET_KEY, .value = ']' });
}
