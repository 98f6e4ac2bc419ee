/* What happened, in words, under banners for whatever must be read first. */
#include <inttypes.h>
#include <string.h>

#include "base/duration.h"
#include "ui/tui/panes/panes.h"

enum { MOST_BANNERS = 4, BANNER_SIZE = 8192 };

struct banner {
    enum hue hue;
    char text[BANNER_SIZE];
};

struct banners {
    struct banner items[MOST_BANNERS];
    int count;
    const char *cause; /* of the broken rule, if it has a banner */
};

__attribute__((format(printf, 3, 4))) static void add_banner(struct banners *banners, enum hue hue,
                                                             const char *format, ...)
{
    struct banner *banner = &banners->items[banners->count++];
    banner->hue = hue;
    FORMAT_ARGUMENTS(banner->text, format);
}

static void add_picked(struct banners *banners, const struct scene *scene, struct actor picked)
{
    char fairness[96] = "";
    if (picked.element != NO_ELEMENT && scene_thread(scene, picked)) {
        const struct scene_fairness served = scene_fairness(scene, picked);
        snprintf(fairness, sizeof fairness, " Waited %.1fs; overtaken %" PRIu64 "×.",
                 (double)served.waited / SECOND, served.overtaken);
    }
    add_banner(banners, HUE_ACCENT, "▶ %s%s", scene_explain(scene, picked).text, fairness);
}

/* A note and an alarm each stand until the other is newer, or until they are dismissed. */
static void gather(struct banners *banners, const struct frame *frame, const struct view *view)
{
    const struct scene_status *status = scene_status(frame->scene);
    const bool broken = status->broken != RULE_COUNT;
    banners->count = 0;
    banners->cause = NULL;
    if (*view->message.text)
        add_banner(banners, view->message_hue, "%s", text_sentence(view->message.text).text);
    if (view->picked.number)
        add_picked(banners, frame->scene, view->picked);

    /* An answer to a key displaces old news. */
    const uint64_t since =
        banners->count && status->step > view->read_before ? status->step : view->read_before;
    if (broken && status->broken_at >= since &&
        (!status->note || status->broken_at >= status->note_step)) {
        banners->cause =
            validator_verdict(scene_validator(frame->scene))->findings[status->broken].cause;
        add_banner(banners, HUE_BAD, "✗ %s: %s.", rule_names[status->broken], banners->cause);
    }
    const bool outlived = status->ended && status->note_step < status->step;
    if (status->note && status->note_step >= since && !outlived &&
        (!broken || status->note_step >= status->broken_at))
        add_banner(banners, HUE_WARNING, "%s", status->note);
}

int narration_banner_rows(const struct frame *frame, const struct view *view, int width)
{
    struct banners banners;
    gather(&banners, frame, view);
    int rows = 0;
    for (int i = 0; i < banners.count; i++)
        rows += text_rows(banners.items[i].text, width - 2);
    return rows;
}

static struct style style_of(const struct scene_line *line, bool latest)
{
    static const enum hue hues[] = { [TONE_GOOD] = HUE_GOOD,
                                     [TONE_WARNING] = HUE_WARNING,
                                     [TONE_BAD] = HUE_BAD,
                                     [TONE_NOTE] = HUE_WARNING,
                                     [TONE_REST] = HUE_ACCENT };
    return (struct style){ .hue = hues[line->tone], .bold = latest };
}

/* A note has its banner; so may the cause of a broken rule. */
static bool is_told(const struct scene_line *line, const struct banners *banners)
{
    return line->tone != TONE_NOTE &&
           !(banners->cause && line->tone == TONE_BAD && strstr(line->text, banners->cause));
}

/* The latest lines that fit whole, oldest first. */
static void draw_narration(const struct canvas *canvas, const struct frame *frame,
                           const struct banners *banners)
{
    const struct scene *scene = frame->scene;
    const uint64_t step = scene_status(scene)->step, count = scene_line_count(scene);
    const int digits = larger(2, snprintf(NULL, 0, "%" PRIu64, step)), indent = digits + 2;
    uint64_t first = count;
    for (int rows = 0; first > 0 && scene_line(scene, first - 1); first--) {
        const struct scene_line *line = scene_line(scene, first - 1);
        const int needed =
            is_told(line, banners) ? text_rows(line->text, canvas->width - indent) : 0;
        if (rows > 0 && rows + needed > canvas->height)
            break;
        rows += needed;
    }

    for (int y = 0; first < count; first++) {
        const struct scene_line *line = scene_line(scene, first);
        if (!is_told(line, banners))
            continue;
        canvas_print(canvas, 0, y, ink(HUE_MUTED), "%*" PRIu64, digits, line->step);
        y = canvas_paragraph(canvas, indent, y, style_of(line, line->step == step), line->text);
    }
}

static void draw_opening(const struct canvas *canvas, const struct frame *frame)
{
    const char *description = frame->scenario->description;
    const int y = canvas_paragraph(canvas, 0, 0, bold(HUE_PLAIN), description ? description : "");
    canvas_paragraph(canvas, 0, y, ink(HUE_MUTED),
                     frame->upcoming_count ? "Press n for the first arrival, or Space to play."
                                           : "Nothing is due to arrive. Add atoms by key.");
}

void narration_draw(const struct canvas *canvas, const struct frame *frame, const struct view *view)
{
    struct banners banners;
    gather(&banners, frame, view);
    const struct canvas inside = canvas_inset(canvas, 1, 0);
    int y = 0;
    for (int i = 0; i < banners.count; i++) {
        const struct banner *banner = &banners.items[i];
        const int rows = text_rows(banner->text, inside.width);
        canvas_fill(canvas, (struct rect){ 0, y, canvas->width, rows }, filled(banner->hue), " ");
        y = canvas_paragraph(&inside, 0, y, filled(banner->hue), banner->text);
    }

    const struct canvas rest =
        canvas_part(&inside, (struct rect){ 0, y, inside.width, inside.height });
    if (frame->run.step == 0)
        draw_opening(&rest, frame);
    else
        draw_narration(&rest, frame, &banners);
}
