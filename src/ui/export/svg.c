/* The timeline as a slide: title, verdict, lanes, axis, legend, each fault's cause, and the notes.
 */
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/text.h"
#include "ui/export/formats.h"
#include "ui/export/markup.h"
#include "ui/scene/phrase.h"
#include "ui/tui/view.h"

enum {
    WIDTH = 1280,
    MARGIN = 48,
    PLOT_LEFT = 136,
    PLOT_WIDTH = 980,
    LANES_HEIGHT = 380, /* shared among the lanes, within the two bounds below */
    LEAST_PITCH = 18,
    MOST_PITCH = 72,
    BRACKET_PITCH = 30,
    MOST_TICKS = 12,
    TEXT = 18,
    SMALL = 15,
};

#define INK "#1c2430"
#define MUTED "#667085"
#define FAINT "#e4e7ec"
#define GOOD "#12805c"
#define WARNING "#9a6700"
#define BAD "#d1242f"
#define HATCH "url(#overlap)"

struct slide {
    FILE *out;
    const struct frame *frame;
    const struct timeline *timeline;
    double top, pitch, bottom; /* of the lanes */
    int64_t length;            /* of the axis */
};

static const char *colour_of(const struct slide *slide, struct actor actor)
{
    static const char *const shades[MAX_ELEMENTS] = { "#1570ef", "#e8730c", "#8e4ec6",
                                                      "#0e9384", "#c11574", "#5c8a00",
                                                      "#a1784f", "#5b7fa6", "#d9668a" };
    if (actor.element == NO_ELEMENT)
        return "#475467";
    return shades[theme_shade(scene_molecule(slide->frame->scene), actor.element)];
}

static double x_at(const struct slide *slide, int64_t position)
{
    return PLOT_LEFT + PLOT_WIDTH * (double)position / (double)slide->length;
}

static struct box time_box(const struct slide *slide, struct moment from, struct moment to,
                           double y, double height)
{
    const double left = x_at(slide, timeline_position(slide->timeline, from));
    const double right = x_at(slide, timeline_position(slide->timeline, to));
    return (struct box){ left, y, right - left, height };
}

static double draw_heading(const struct slide *slide, const struct verdict *verdict)
{
    FILE *out = slide->out;
    const struct frame *frame = slide->frame;
    const struct molecule *molecule = scene_molecule(frame->scene);
    const char *group = scene_words(frame->scene)->group;
    const bool pass = verdict->result == RESULT_PASS;
    markup_rect(out, (struct box){ WIDTH - MARGIN - 104, 38, 104, 40 }, pass ? GOOD : BAD,
                " rx=\"20\"");
    markup_text(out, WIDTH - MARGIN - 52, 58, (struct font){ 22, "white", BOLD CENTRED }, "%s",
                result_names[verdict->result]);

    markup_text(out, WIDTH - MARGIN, 100, (struct font){ TEXT, INK, FLUSH_RIGHT },
                "%" PRIu64 " %s%s in this run", verdict->molecules,
                verdict->molecules == 1 ? group : phrase_plural(group).text,
                verdict->malformed ? text_format(", %" PRIu64 " malformed", verdict->malformed).text
                                   : "");

    const struct text_line subject = text_format(
        "%s · %s%s",
        molecule->compositions == 1 ? molecule_formula(molecule, 0, FORMULA_SUBSCRIPTS).text
                                    : group,
        frame->source.strategy, frame->run.free ? " · free threads" : "");
    const double y = markup_paragraph(out, (struct box){ MARGIN, 35, WIDTH - 2 * MARGIN - 130, 96 },
                                      (struct font){ 34, INK, BOLD },
                                      frame->scenario->name ? frame->scenario->name : "Timeline");
    return markup_paragraph(out, (struct box){ MARGIN, y + 4, WIDTH - 2 * MARGIN - 420, 30 },
                            (struct font){ 20, MUTED, "" }, subject.text);
}

static void draw_axis(const struct slide *slide)
{
    FILE *out = slide->out;
    const int64_t tick = timeline_tick((slide->length + MOST_TICKS - 1) / MOST_TICKS, TICKS_ROUND);
    for (int64_t at = 0; at <= slide->length; at += tick) {
        const double x = x_at(slide, at);
        markup_line(out, (struct box){ x, slide->top, 0, slide->bottom - slide->top }, FAINT, "");
        markup_line(out, (struct box){ x, slide->bottom, 0, 6 }, MUTED, "");
        markup_text(out, x, slide->bottom + 20, (struct font){ SMALL, MUTED, CENTRED }, "%s",
                    timeline_tick_label(slide->timeline, at).text);
    }
    markup_line(out, (struct box){ PLOT_LEFT, slide->bottom, PLOT_WIDTH, 0 }, MUTED, "");
    markup_text(out, MARGIN, slide->bottom + 20, (struct font){ SMALL, MUTED, "" }, "%s",
                timeline_counts_steps(slide->timeline) ? "step" : "time");
}

/* Odd and even groups have a row each, so two that overlap stand one above the other. */
static void draw_group(const struct slide *slide, const struct bracket *bracket)
{
    FILE *out = slide->out;
    const bool wrong = bracket_is_wrong(bracket);
    const char *colour = wrong ? BAD : bracket->whole ? GOOD : MUTED;
    const double y =
        slide->top -
        (bracket->number % 2 && slide->timeline->group_count > 1 ? BRACKET_PITCH + 6 : 6);
    const struct box band = time_box(slide, bracket->from, bracket->to, y, slide->bottom - y);
    markup_rect(out, band, colour, " fill-opacity=\"0.07\"");
    markup_rect(out, (struct box){ band.x, y - 1.5, band.width, 3 }, colour, "");
    for (int side = 0; side <= bracket->whole; side++)
        markup_line(out, (struct box){ band.x + side * band.width, y, 0, band.height }, colour,
                    " stroke-opacity=\"0.5\"");

    /* Its neighbour in the row is two groups on. */
    const double room = 2.0 * PLOT_WIDTH / (double)slide->timeline->group_count;
    struct scene_text label = timeline_label(bracket);
    if (markup_width(label.text, SMALL) > room)
        label = phrase("%" PRIu64, bracket->number);
    const bool wordy = markup_width(label.text, SMALL) + 130 < band.width;
    markup_text(out, band.x + band.width / 2, y - 13, (struct font){ SMALL, colour, BOLD CENTRED },
                "%s%s", label.text,
                !wordy || !wrong     ? ""
                : bracket->malformed ? " malformed"
                                     : " began too soon");
}

/* `box` is the room that a bond would fill. */
static void draw_phase(FILE *out, struct box box, enum lane_phase phase, const char *colour)
{
    const struct box middle = { box.x, box.y + box.height / 2, box.width, 0 };
    box.width = box.width < 1 ? 1 : box.width;
    switch (phase) {
    case LANE_BONDED:
        markup_line(out, middle, "#98a2b3", " stroke-width=\"2\"");
        break;
    case LANE_RETURNED:
        markup_line(out, middle, "#98a2b3", " stroke-width=\"2\" stroke-dasharray=\"8 4\"");
        break;
    case LANE_ASLEEP:
        markup_line(out, middle, colour, " stroke-width=\"2.5\" stroke-dasharray=\"2.5 4\"");
        break;
    case LANE_RUNNABLE:
        markup_line(out, middle, colour, " stroke-width=\"2.5\"");
        break;
    case LANE_ADMITTED:
        markup_rect(out, (struct box){ box.x, box.y + box.height / 4, box.width, box.height / 2 },
                    colour, " fill-opacity=\"0.35\"");
        break;
    default:
        markup_rect(out, box, phase == LANE_OVERLAP ? HATCH : colour, "");
    }
}

static void draw_margins(const struct slide *slide, const struct lane *lane, double y)
{
    const struct scene *scene = slide->frame->scene;
    const struct bracket *bracket = timeline_bracket(slide->timeline, lane->group);
    const int size = slide->pitch < 24 ? SMALL - 1 : TEXT;
    const double right = PLOT_LEFT + PLOT_WIDTH + 16;
    markup_text(slide->out, MARGIN, y, (struct font){ size, colour_of(slide, lane->actor), BOLD },
                "%s", actor_name(scene_molecule(scene), lane->actor).text);
    const bool stuck = scene_status(scene)->hung && lane->fate == FATE_ALIVE;
    if (bracket)
        markup_text(slide->out, right, y,
                    (struct font){ size, bracket->malformed || stuck ? BAD : INK, "" },
                    "#%" PRIu64 "%s%s", lane->group, bracket->malformed ? " ✗" : "",
                    stuck ? " stuck" : "");
    else if (lane->fate == FATE_CANCELLED)
        markup_text(slide->out, right, y, (struct font){ size, MUTED, "" }, "cancelled");
    else if (lane->actor.element != NO_ELEMENT && stuck)
        markup_text(slide->out, right, y, (struct font){ size, BAD, "" }, "stuck");
    else if (lane->actor.element != NO_ELEMENT && !scene_status(scene)->crashed)
        markup_text(slide->out, right, y, (struct font){ size, MUTED, "" }, "left over");
}

/* No lane was dropped, so they are in order of arrival. */
static void draw_lanes(const struct slide *slide)
{
    const struct timeline *timeline = slide->timeline;
    const double height = slide->pitch > 48 ? 32 : slide->pitch * 2 / 3;
    struct interval interval;
    for (size_t cursor = 0; timeline_next_span(timeline, &cursor, &interval);) {
        const double y = slide->top + (interval.lane + 0.5) * slide->pitch - height / 2;
        draw_phase(slide->out, time_box(slide, interval.from, interval.to, y, height),
                   interval.phase, colour_of(slide, timeline->lanes[interval.lane].actor));
    }
    for (int i = 0; i < timeline->lane_count; i++)
        draw_margins(slide, &timeline->lanes[i], slide->top + (i + 0.5) * slide->pitch);
}

static void draw_legend(const struct slide *slide, double y)
{
    enum lane_phase phases[LANE_PHASES];
    const int count = timeline_legend(slide->timeline, phases);
    double x = PLOT_LEFT;
    for (int i = 0; i < count; i++) {
        draw_phase(slide->out, (struct box){ x, y - 10, 34, 20 }, phases[i], "#475467");
        markup_text(slide->out, x + 42, y, (struct font){ SMALL + 1, INK, "" }, "%s",
                    timeline_phase_names[phases[i]]);
        x += 64 + markup_width(timeline_phase_names[phases[i]], SMALL + 1);
    }
}

static double draw_findings(FILE *out, const struct verdict *verdict, double y)
{
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (verdict->rules[rule] != RULE_BROKEN)
            continue;
        const bool required = verdict->required & RULE_BIT(rule);
        const struct text_line cause =
            text_format("%s%s.", required ? "" : "Advisory. ", verdict->findings[rule].cause);
        markup_text(out, MARGIN, y + 12.6, (struct font){ TEXT, required ? BAD : WARNING, BOLD },
                    "%s %s", required ? "✗" : "!", rule_names[rule]);
        y = 4 + markup_paragraph(out,
                                 (struct box){ MARGIN + 170, y, WIDTH - 2 * MARGIN - 170, 110 },
                                 (struct font){ TEXT, INK, "" }, cause.text);
    }
    return y;
}

static double draw_note_text(FILE *out, double y, const char *attributes, const char *text)
{
    return markup_paragraph(out, (struct box){ MARGIN + 170, y, WIDTH - 2 * MARGIN - 170, INT_MAX },
                            (struct font){ TEXT, INK, attributes }, text);
}

/* Each with the moment on the axis at which it showed. */
static double draw_notes(const struct slide *slide, double y)
{
    const struct scene_note *notes;
    const size_t count = scene_notes(slide->frame->scene, &notes);
    for (size_t i = 0; i < count; i++) {
        const struct text_line when = timeline_counts_steps(slide->timeline)
                                          ? text_format("step %" PRIu64, notes[i].step)
                                          : text_format("%.1f s", (double)notes[i].micros / SECOND);
        markup_text(slide->out, MARGIN, y + 12.6, (struct font){ TEXT, MUTED, BOLD }, "%s",
                    when.text);
        const struct question *question = notes[i].question;
        if (question)
            y = draw_note_text(slide->out, y, "", question->ask);
        if (question && question->answer)
            y = draw_note_text(slide->out, y, BOLD, question->choices[question->answer - 1]);
        y = 8 + draw_note_text(slide->out, y, "", notes[i].text);
    }
    return y;
}

/* Returns its height. */
static int draw_slide(FILE *out, const struct frame *frame)
{
    const struct timeline *timeline = frame->timeline;
    const struct verdict verdict = scene_verdict(frame->scene);
    const int64_t end = timeline_position(timeline, timeline->now);
    struct slide slide = {
        .out = out,
        .frame = frame,
        .timeline = timeline,
        .pitch = clamp(LANES_HEIGHT / larger(timeline->lane_count, 1), LEAST_PITCH, MOST_PITCH),
        .length = end > 0 ? end : 1,
    };
    slide.top =
        draw_heading(&slide, &verdict) + BRACKET_PITCH * (1 + (timeline->group_count > 1)) + 20;
    slide.bottom = slide.top + slide.pitch * timeline->lane_count + 4;
    draw_axis(&slide);
    for (uint64_t group = 1; group <= timeline->group_count; group++)
        draw_group(&slide, timeline_bracket(timeline, group));
    draw_lanes(&slide);
    draw_legend(&slide, slide.bottom + 58);
    return (int)draw_notes(&slide, draw_findings(out, &verdict, slide.bottom + 88) + 8) + 12;
}

bool svg_write(FILE *out, const struct export_run *run, struct error *error)
{
    struct frame frame = view_frame(run->session, PLAYBACK_PAUSED, 1, 0);
    frame.source = session_source(run->session); /* a slide has the verdict, so it hides no name */
    if (frame.timeline->partial)
        return error_limit(
            error, "the limit of an .svg is %d threads and %d changes of phase" EXPORT_SHORTEN,
            TIMELINE_LANES, TIMELINE_SPANS);

    /* The height comes first in the file, and is known last. */
    char *body = NULL;
    size_t size = 0;
    FILE *draft = text_stream(&body, &size);
    const int height = draw_slide(draft, &frame);
    fclose(draft);
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" role=\"img\" "
            "font-family=\"Helvetica, Arial, 'DejaVu Sans', sans-serif\">\n<title>",
            WIDTH, height, WIDTH, height);
    markup_escape(out, frame.scenario->name ? frame.scenario->name : "Timeline");
    fprintf(
        out,
        "</title>\n<defs><pattern id=\"overlap\" width=\"10\" height=\"10\" "
        "patternUnits=\"userSpaceOnUse\"><rect width=\"10\" height=\"10\" fill=\"" BAD "\"/>"
        "<path d=\"M-1 1l2-2M0 10L10 0M9 11l2-2\" stroke=\"#ffc9c9\" stroke-width=\"2\"/>"
        "</pattern></defs>\n<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n%s</svg>\n",
        (const char *)memory_checked(body));
    free(body);
    return true;
}
