/* The bottom pane: what happened, in words, and under it whatever must be read first. */
#include <inttypes.h>
#include <string.h>

#include "base/duration.h"
#include "base/text.h"
#include "ui/tui/draw/question.h"
#include "ui/tui/keys.h"
#include "ui/tui/panes/panes.h"

enum { MARK_WIDTH = 2, WIDEST_TEXT = 100, ROOMY = 9 };

/* The blocks of colour at the foot of the pane. */
struct banners {
    struct scene_text alarm;
    struct reading_page page;
    struct text_line answer; /* to the last key; empty if there is none */
    enum hue answer_hue;
    rule_set unremarked;
    bool hides_answers; /* of past questions, which a handout keeps for its key */
};

static struct text_line picked_words(const struct scene *scene, struct actor picked)
{
    struct text_line line = text_format("▶ %s", scene_explain(scene, picked).text);
    if (picked.element != NO_ELEMENT && scene_thread(scene, picked)) {
        const struct scene_fairness served = scene_fairness(scene, picked);
        if (served.overtaken)
            text_append(line.text, sizeof line.text, " Waited %.1fs; overtaken %" PRIu64 "×.",
                        (double)served.waited / SECOND, served.overtaken);
    }
    return line;
}

/* After their step, an alarm and a note that did not wait for a key stand until newer news. */
static void add_standing(struct banners *banners, const struct scene *scene,
                         const struct view *view)
{
    const struct scene_status *status = scene_status(scene);
    const struct scene_note *notes;
    const size_t count = scene_notes(scene, &notes);
    const struct point size = view->reading.size;
    const bool alarm =
        status->broken != RULE_COUNT && (!count || status->broken_at >= notes[count - 1].step);
    if (!alarm && (!status->note || status->ended || notes[count - 1].pause))
        return;
    const char *text = alarm ? banners->alarm.text : status->note;
    const int rows = text_rows(text, size.x);
    if (rows < size.y && (alarm ? status->broken_at : status->note_step) >= view->read_before)
        *(alarm ? &banners->page.alarm : &banners->page.note) = (struct passage){ text, rows };
}

static void gather(struct banners *banners, const struct frame *frame, const struct view *view)
{
    *banners = (struct banners){ .alarm = reading_alarm(frame->scene),
                                 .answer_hue = HUE_ACCENT,
                                 .unremarked = frame->unremarked,
                                 .hides_answers = frame->exported };
    if (*view->message.text) {
        banners->answer = text_sentence(view->message.text);
        banners->answer_hue = view->message_hue;
    } else if (view->picked.number) {
        banners->answer = picked_words(frame->scene, view->picked);
    }
    if (frame->run.step >= view->read_before)
        banners->page = reading_page(&view->reading, frame->scene, &banners->alarm);
    if (!banners->page.count && !*banners->answer.text)
        add_standing(banners, frame->scene, view);
}

static struct canvas text_column(const struct canvas *canvas, int indent)
{
    return canvas_part(canvas, (struct rect){ 1 + indent, 0,
                                              smaller(canvas->width - 2 - indent, WIDEST_TEXT),
                                              canvas->height });
}

/* Fill the foot of `rest`, and shorten it. Returns the rows for text, which a tall pane pads if
 * `padded`. */
static struct canvas cut_banner(struct canvas *rest, int wanted, enum hue hue, bool padded)
{
    const int pad = padded && rest->height >= wanted + 2 + ROOMY / 2;
    const int rows = smaller(wanted + 2 * pad, rest->height);
    const struct canvas block =
        canvas_part(rest, (struct rect){ 0, rest->height - rows, rest->width, rows });
    canvas_clear(&block, filled(hue));
    rest->height -= rows;
    return canvas_inset(&block, 0, pad);
}

static void draw_banner(struct canvas *rest, struct passage passage, enum hue hue, bool padded)
{
    if (!passage.text)
        return;
    const struct canvas padded_block = cut_banner(rest, passage.rows, hue, padded);
    const struct canvas column = text_column(&padded_block, 0);
    /* Row by row, so that the mark of a page to come goes in the margin and covers no letter. */
    const char *text = passage.text;
    for (int y = 0; y < column.height; y++) {
        const int length = text_fit(text, column.width, '\n');
        const int x = canvas_print(&column, 0, y, filled(hue), "%.*s", length, text);
        text = text_after_rows(text, column.width, 1);
        if (*text && y == column.height - 1)
            canvas_text(&padded_block, x + 1, y, filled(hue), "…");
    }
}

/* A question, or the outcome that goes over its reason. */
static void draw_question(struct canvas *rest, const struct reading_page *page,
                          const struct reading *reading)
{
    const struct question *question = page->question;
    if (page->question_rows) {
        const struct canvas block = cut_banner(rest, page->question_rows, HUE_ACCENT, true);
        const struct canvas column = text_column(&block, 0);
        question_draw(&column, question, reading->size, page->first_row);
        return;
    }
    if (page->outcome_rows) {
        const int chosen = reading_chosen(reading, question);
        const struct text_line outcome = question_outcome(question, chosen);
        draw_banner(rest, (struct passage){ outcome.text, page->outcome_rows },
                    chosen == question->answer ? HUE_GOOD : HUE_ACCENT, false);
    }
}

static void draw_what_was_asked(struct canvas *rest, const struct question *question)
{
    const struct canvas column = text_column(rest, 0);
    const int rows = text_rows(question->ask, column.width);
    if (rows <= rest->height)
        canvas_paragraph(&column, 0, rest->height - rows, ink(HUE_PLAIN), question->ask);
    rest->height = larger(0, rest->height - rows);
}

static struct style style_of(const struct scene_line *line, bool latest)
{
    static const enum hue hues[] = { [TONE_GOOD] = HUE_GOOD,
                                     [TONE_WARNING] = HUE_WARNING,
                                     [TONE_BAD] = HUE_BAD,
                                     [TONE_NOTE] = HUE_WARNING,
                                     [TONE_REST] = HUE_PLAIN };
    return (struct style){ .hue = hues[line->tone], .bold = latest };
}

const char *narration_words(const struct scene_line *line)
{
    const char *named = strstr(line->text, "): ");
    return named && line->broken != RULE_COUNT ? named + strlen("): ") : line->text;
}

bool narration_skips(const struct scene_line *line, rule_set unremarked)
{
    return line->tone == TONE_WARNING && line->broken != RULE_COUNT &&
           (unremarked & RULE_BIT(line->broken));
}

/* A line's text; NULL if a banner has it, or will on a later page. */
static const char *text_of(const struct scene_line *line, const struct scene *scene,
                           const struct banners *banners)
{
    const struct reading_page *page = &banners->page;
    const struct scene_status *status = scene_status(scene);
    const bool paged = page->count && line->step == status->step;
    if (narration_skips(line, banners->unremarked))
        return NULL;
    if (line->question)
        return line->step == status->step || banners->hides_answers ? NULL : line->text;
    if (line->tone == TONE_NOTE)
        return paged || line->note == page->note.text ? NULL : line->note;
    const char *cause = narration_words(line);
    if (cause == line->text)
        return cause;
    return (paged || page->alarm.text) && strstr(banners->alarm.text, cause) ? NULL : cause;
}

/* The rows that the lines take, counted from the latest, and no further than `enough`. */
static int count_rows(const struct scene *scene, const struct banners *banners, int width,
                      int enough)
{
    int rows = 0;
    const struct scene_line *line;
    for (uint64_t i = scene_line_count(scene); rows < enough && (line = scene_line(scene, i - 1));
         i--) {
        const char *text = text_of(line, scene, banners);
        rows += text ? text_rows(text, width) : 0;
    }
    return rows;
}

/* The latest line is at the foot. Unless the user has scrolled, a line shows whole or not at all.
 */
static void draw_lines(const struct canvas *canvas, const struct scene *scene,
                       const struct banners *banners, bool latest_only, int *back)
{
    const uint64_t count = scene_line_count(scene), step = scene_status(scene)->step;
    const struct canvas column = text_column(canvas, MARK_WIDTH);
    if (*back)
        *back = clamp(*back, 0,
                      count_rows(scene, banners, column.width, *back + canvas->height) -
                          canvas->height);
    int y = canvas->height + *back;
    for (uint64_t index = count; y > 0 && index > 0 && scene_line(scene, index - 1); index--) {
        const struct scene_line *line = scene_line(scene, index - 1);
        const char *text = text_of(line, scene, banners);
        if (!text)
            continue;
        const bool is_first = y == canvas->height, latest = line->step == step;
        if (latest_only && !latest && !*back)
            break;
        y -= text_rows(text, column.width);
        if (y < 0 && !*back && !is_first)
            break;
        y = *back ? y : larger(y, 0);
        if (latest)
            canvas_text(canvas, 1, y, style_of(line, true), "▸");
        canvas_paragraph(&column, 0, y, style_of(line, latest), text);
    }
}

static void draw_opening(const struct canvas *canvas, const struct frame *frame)
{
    const struct canvas column = text_column(canvas, 0);
    const char *description = frame->scenario->description;
    const int y = canvas_paragraph(&column, 0, 0, bold(HUE_PLAIN), description ? description : "");
    if (!frame->upcoming_count && !frame->exported)
        canvas_paragraph(&column, 0, y, ink(HUE_PLAIN),
                         "Nothing is due to arrive. Add atoms by key.");
}

void narration_draw(const struct canvas *canvas, const struct frame *frame, struct view *view)
{
    const int width = text_column(canvas, 0).width;
    view->reading.size = (struct point){ width, canvas->height };
    struct banners banners;
    gather(&banners, frame, view);
    const struct reading_page *page = &banners.page;

    /* Where an answer and a note do not both fit, the newer shows. */
    struct canvas rest = *canvas;
    struct passage answer = { banners.answer.text, text_rows(banners.answer.text, width) };
    const bool crowded = answer.rows + page->alarm.rows + page->note.rows + page->question_rows +
                             page->outcome_rows >
                         rest.height;
    if (crowded && page->count && !*view->message.text &&
        actor_same(view->picked, view->picked_before))
        answer.rows = 0;
    if (!crowded || !answer.rows) {
        draw_banner(&rest, page->note, HUE_WARNING, !page->alarm.text && !answer.rows);
        draw_banner(&rest, page->alarm, HUE_BAD, false);
        if (page->question)
            draw_question(&rest, page, &view->reading);
    }
    if (answer.rows)
        draw_banner(&rest, answer, banners.answer_hue, false);
    if (page->question && !page->question_rows)
        draw_what_was_asked(&rest, page->question);
    /* In a small pane, a note shares the room only with the step that it is about. */
    if (page->question && canvas->height < ROOMY && (!page->question_rows || !frame->run.step))
        return;
    if (frame->run.step == 0)
        draw_opening(&rest, frame);
    else
        draw_lines(&rest, frame->scene, &banners, page->count && canvas->height < ROOMY,
                   &view->narration_back);
}

void narration_draw_step(const struct canvas *edge, const struct frame *frame)
{
    const uint64_t back = frame->run.last_step - frame->run.step;
    struct text_line step = text_format(" step %" PRIu64 " ", frame->run.step);
    if (back && frame->playback == PLAYBACK_PAUSED)
        text_append(step.text, sizeof step.text, "(%" PRIu64 " back) ", back);
    canvas_text(edge, edge->width - text_width(step.text), 0, ink(HUE_PLAIN), step.text);
}

void narration_draw_cue(const struct canvas *edge, const struct frame *frame,
                        const struct view *view)
{
    const struct scene_text alarm = reading_alarm(frame->scene);
    const struct reading_page page = reading_page(&view->reading, frame->scene, &alarm);
    const bool more = page.number < page.count, over = frame_is_over(frame) && !more;
    struct text_line cue = { "" };
    if (page.count > 1 && !page.question)
        cue = text_format(" %d of %d ", page.number, page.count);

    int key = KEY_NONE;
    if (!frame->exported && over && frame->lesson.number < frame->lesson.count) {
        key = '\n';
        text_append(cue.text, sizeof cue.text, " Press Enter for the next lesson ▶ ");
    } else if (!frame->exported && page.question && page.ends_question &&
               frame->run.step >= view->read_before) {
        key = '\n';
        const int count = page.question->choice_count;
        cue = text_format(" Press 1-%d to answer, or Enter to reveal ▶ ", count);
        if (!count || text_width(cue.text) > edge->width)
            cue = text_format(" Press Enter to reveal ▶ ");
    } else if (!frame->exported && !over && frame->playback == PLAYBACK_PAUSED &&
               (page.count || (frame->run.step == 0 && frame->upcoming_count))) {
        key = '\n';
        text_append(cue.text, sizeof cue.text, " Press Enter to %s ▶ ",
                    more                            ? "read on"
                    : page.question                 ? "see it happen"
                    : frame->run.step || page.count ? "go on"
                                                    : "begin");
    }
    const struct rect rect = { edge->width - text_width(cue.text), 0, text_width(cue.text), 1 };
    canvas_text(edge, rect.x, 0, filled(HUE_ACCENT), cue.text);
    if (key != KEY_NONE)
        canvas_target(edge, rect, (struct target){ .kind = TARGET_KEY, .value = key });
}
