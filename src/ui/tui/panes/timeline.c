/* The timeline: a window on the lanes that matter most, and on the time that they cover. */
#include <inttypes.h>
#include <stdlib.h>

#include "ui/tui/panes/panes.h"

enum { TICK_CELLS = 10, BRACKET_ROWS = 2, AXIS_ROWS = 1, LEAST_ROWS_FOR_BRACKETS = 6 };

/* Lanes are spaced as for two molecules of water, until there are more. */
enum { USUAL_LANES = 6, WIDEST_PITCH = 3 };

struct chart {
    struct canvas plot; /* right of the names, at the pane's full height */
    const struct timeline *timeline;
    const struct lane *shown[TIMELINE_LANES];
    int count;
    int rows[TIMELINE_LANES]; /* by a lane's index; -1 if it is not shown */
    int top, axis;            /* the first row under the brackets, and the last of all */
    int64_t from, tick;
};

static const char *glyph_of(const struct canvas *canvas, enum lane_phase phase)
{
    static const char *const glyphs[LANE_PHASES][2] = {
        [LANE_RETURNED] = { "~", "~" }, [LANE_BONDED] = { "┄", "_" },
        [LANE_ASLEEP] = { "·", "." },   [LANE_RUNNABLE] = { "─", "-" },
        [LANE_ADMITTED] = { "═", "=" }, [LANE_BONDING] = { "▇", "#" },
        [LANE_OVERLAP] = { "▞", "X" },
    };
    return glyphs[phase][canvas->theme->ascii];
}

static struct style style_of(enum lane_phase phase, enum hue element)
{
    if (phase == LANE_OVERLAP)
        return ink(HUE_BAD);
    return phase < LANE_ASLEEP ? ink(HUE_MUTED) : ink(element);
}

static int by_opening(const void *a, const void *b)
{
    const struct lane *const *one = a, *const *other = b;
    return (*one)->serial < (*other)->serial ? -1 : 1;
}

static int by_latest_change(const void *a, const void *b)
{
    const struct lane *const *one = a, *const *other = b;
    if ((*one)->changed.step == (*other)->changed.step)
        return by_opening(a, b);
    return (*one)->changed.step > (*other)->changed.step ? -1 : 1;
}

enum claim { CLAIM_PICKED, CLAIM_INSIDE, CLAIM_ALIVE, CLAIM_RELEASED, CLAIM_ANY };

static bool has_claim(const struct lane *lane, enum claim claim, struct actor picked)
{
    switch (claim) {
    case CLAIM_PICKED:
        return actor_same(lane->actor, picked);
    case CLAIM_INSIDE:
        return lane->fate == FATE_ALIVE && lane->phase >= LANE_ADMITTED;
    case CLAIM_ALIVE:
        return lane->fate == FATE_ALIVE;
    case CLAIM_RELEASED:
        return lane->group != 0;
    default:
        return true;
    }
}

/* Move lanes with this claim to the front of those not yet chosen, until `most` are chosen. */
static void choose(struct chart *chart, enum claim claim, struct actor picked, int most)
{
    const int total = chart->timeline->lane_count;
    qsort((void *)(chart->shown + chart->count), (size_t)(total - chart->count),
          sizeof(const struct lane *), claim == CLAIM_ALIVE ? by_opening : by_latest_change);
    for (int i = chart->count; i < total && chart->count < most; i++) {
        const struct lane *lane = chart->shown[i];
        if (has_claim(lane, claim, picked)) {
            chart->shown[i] = chart->shown[chart->count];
            chart->shown[chart->count++] = lane;
        }
    }
}

/* The oldest threads keep a share of the rows, so that one that starves stays in sight. */
static void choose_lanes(struct chart *chart, struct actor picked)
{
    const int room = chart->axis - chart->top;
    for (int i = 0; i < chart->timeline->lane_count; i++) {
        chart->shown[i] = &chart->timeline->lanes[i];
        chart->rows[i] = -1;
    }
    choose(chart, CLAIM_PICKED, picked, room);
    choose(chart, CLAIM_INSIDE, picked, room);
    choose(chart, CLAIM_ALIVE, picked, smaller(room, chart->count + (room + 2) / 3));
    choose(chart, CLAIM_RELEASED, picked, room);
    choose(chart, CLAIM_ANY, picked, room);
    qsort((void *)chart->shown, (size_t)chart->count, sizeof(const struct lane *), by_opening);

    const int pitch = clamp((room + 1) / larger(chart->count, USUAL_LANES), 1, WIDEST_PITCH);
    const int margin = pitch * larger(chart->count, USUAL_LANES) < room;
    for (int i = 0; i < chart->count; i++)
        chart->rows[chart->shown[i] - chart->timeline->lanes] = chart->top + margin + i * pitch;
}

static int column_of(const struct chart *chart, struct moment moment)
{
    const int64_t offset = timeline_position(chart->timeline, moment) - chart->from;
    return offset < 0 ? -1 : (int)(offset * TICK_CELLS / chart->tick);
}

/* The whole run while every lane fits; after that, from the first release on show. The scale
 * moves between round values, so that it seldom changes. */
static void choose_times(struct chart *chart, const struct delays *delays)
{
    const struct timeline *timeline = chart->timeline;
    const int64_t now = timeline_position(timeline, timeline->now);
    int64_t first = INT64_MAX;
    for (int i = 0; i < chart->count && (uint64_t)chart->count < timeline->opened; i++) {
        const int64_t released = timeline_position(timeline, chart->shown[i]->released);
        if (chart->shown[i]->group && released < first)
            first = released;
    }
    const int64_t least = timeline_counts_steps(timeline)
                              ? 20
                              : 3 * delays->arrival + delays->bond + 10 * delays->step;
    if (first > now - least)
        first = first == INT64_MAX || now < least ? 0 : now - least;
    const int64_t length = now - first > least ? now - first : least;
    chart->tick = timeline_tick(length * TICK_CELLS / chart->plot.width, TICKS_SNUG);
    for (;; chart->tick = timeline_tick(chart->tick + 1, TICKS_SNUG)) {
        chart->from = first - first % chart->tick;
        if (column_of(chart, timeline->now) < chart->plot.width)
            return;
    }
}

static void draw_axis(const struct chart *chart)
{
    const struct canvas *plot = &chart->plot;
    canvas_fill(plot, (struct rect){ 0, chart->axis, plot->width, 1 }, ink(HUE_MUTED), "─");
    for (int x = 0, free_from = 0; x < plot->width; x += TICK_CELLS) {
        const struct duration_text label =
            timeline_tick_label(chart->timeline, chart->from + x / TICK_CELLS * chart->tick);
        if (x >= free_from && x + 2 + text_width(label.text) <= plot->width)
            free_from = canvas_print(plot, x, chart->axis, ink(HUE_MUTED), "┴%s ", label.text);
    }
    const int now = column_of(chart, chart->timeline->now);
    canvas_fill(plot, (struct rect){ now, chart->top, 1, chart->axis - chart->top },
                ink(HUE_ACCENT), plot->theme->ascii ? ":" : "┊");
}

/* Odd and even groups have a row each, so two that overlap stand one above the other. */
static int row_of(const struct chart *chart, const struct bracket *bracket)
{
    return chart->top ? (int)((bracket->number - 1) % BRACKET_ROWS) : -1;
}

static void draw_boundary(const struct chart *chart, const struct bracket *bracket)
{
    const int x = column_of(chart, bracket->from), y = row_of(chart, bracket) + 1;
    if (x >= 0)
        canvas_fill(&chart->plot, (struct rect){ x, y, 1, chart->axis - y },
                    ink(bracket_is_wrong(bracket) ? HUE_BAD : HUE_MUTED), "│");
}

static void draw_bracket(const struct chart *chart, const struct bracket *bracket)
{
    const struct canvas *plot = &chart->plot;
    const int left = column_of(chart, bracket->from), right = column_of(chart, bracket->to);
    const int y = row_of(chart, bracket);
    if (right < 0 || y < 0)
        return;
    const bool wrong = bracket_is_wrong(bracket);
    const struct style style = ink(wrong ? HUE_BAD : bracket->whole ? HUE_GOOD : HUE_PLAIN);
    const int start = larger(left, 0);
    canvas_fill(plot, (struct rect){ start, y, right - start + 1, 1 }, style, "─");
    canvas_text(plot, right, y, style, bracket->whole ? "╮" : "─");
    canvas_text(plot, left, y, style, "╭");

    /* A label too long for its bracket stands beside it, if the row's other groups leave room. */
    const struct bracket *earlier =
        timeline_bracket(chart->timeline, bracket->number - BRACKET_ROWS);
    const struct bracket *later = timeline_bracket(chart->timeline, bracket->number + BRACKET_ROWS);
    const int end = later ? column_of(chart, later->from) : plot->width;
    const struct scene_text label = timeline_label(bracket);
    const int width = text_width(label.text);
    if (width + 3 <= right - start)
        canvas_print(plot, start + (right - start - width) / 2, y, bold(style.hue), " %s ",
                     label.text);
    else if (right + width < end)
        canvas_text(plot, right + 1, y, bold(style.hue), label.text);
    else if (!later && start - width > (earlier ? column_of(chart, earlier->to) + width : 0))
        canvas_text(plot, start - width, y, bold(style.hue), label.text);
}

/* A span has at least one cell, however short it was. */
static void draw_spans(const struct chart *chart, enum lane_phase phase)
{
    struct interval interval;
    for (size_t cursor = 0; timeline_next_span(chart->timeline, &cursor, &interval);) {
        if (interval.phase != phase || chart->rows[interval.lane] < 0 ||
            column_of(chart, interval.to) < 0)
            continue;
        const struct lane *lane = &chart->timeline->lanes[interval.lane];
        const bool open = lane->fate == FATE_ALIVE && interval.from.step == lane->changed.step;
        const int left = larger(column_of(chart, interval.from), 0);
        const int width = larger(column_of(chart, interval.to) + open - left, 1);
        canvas_fill(&chart->plot, (struct rect){ left, chart->rows[interval.lane], width, 1 },
                    style_of(phase, theme_element_hue(lane->actor.element)),
                    glyph_of(&chart->plot, phase));
    }
}

/* Its name at the left, and at the right what became of it. */
static void draw_margins(const struct canvas *canvas, const struct chart *chart,
                         const struct scene *scene, const struct lane *lane, bool picked)
{
    const int y = chart->rows[lane - chart->timeline->lanes];
    const int right = chart->plot.left - canvas->left + chart->plot.width + 1;
    const struct bracket *bracket = timeline_bracket(chart->timeline, lane->group);
    const enum hue hue = theme_element_hue(lane->actor.element);
    canvas_text(canvas, 0, y, bold(HUE_ACCENT), picked ? "▶" : "");
    canvas_text(canvas, 1, y, bold(hue), actor_name(scene_molecule(scene), lane->actor).text);
    if (column_of(chart, lane->opened) < 0)
        canvas_text(canvas, chart->plot.left - canvas->left - 1, y, ink(hue), "‹");

    if (bracket && bracket->malformed)
        canvas_print(canvas, right, y, bold(HUE_BAD), "#%" PRIu64 " ✗", lane->group);
    else if (lane->group)
        canvas_print(canvas, right, y, ink(HUE_PLAIN), "#%" PRIu64, lane->group);
    else if (lane->fate == FATE_CANCELLED)
        canvas_text(canvas, right, y, ink(HUE_MUTED), "cancel");
    else if (lane->fate == FATE_ALIVE && lane->actor.element != NO_ELEMENT)
        canvas_print(canvas, right, y, ink(scene_status(scene)->hung ? HUE_BAD : HUE_MUTED),
                     "%.1fs", (double)scene_fairness(scene, lane->actor).waited / SECOND);
}

void timeline_draw(const struct canvas *canvas, const struct frame *frame, struct actor picked)
{
    const struct timeline *timeline = frame->timeline;
    struct chart chart = {
        .timeline = timeline,
        .top = canvas->height >= LEAST_ROWS_FOR_BRACKETS ? BRACKET_ROWS : 0,
        .axis = canvas->height - AXIS_ROWS,
    };
    choose_lanes(&chart, picked);
    if (chart.count == 0) {
        canvas_centre(canvas, canvas->height / 2, ink(HUE_MUTED),
                      "Each thread will have a lane here.");
        return;
    }
    int left = text_width(" step ");
    for (int i = 0; i < chart.count; i++) {
        const struct actor actor = chart.shown[i]->actor;
        left = larger(left, text_width(actor_name(scene_molecule(frame->scene), actor).text) + 3);
    }
    const int right = larger(8, snprintf(NULL, 0, " #%" PRIu64 " x ", timeline->group_count));
    chart.plot = canvas_part(
        canvas, (struct rect){ left, 0, larger(canvas->width - left - right, 1), canvas->height });
    choose_times(&chart, &frame->run.delays);

    draw_axis(&chart);
    canvas_text(canvas, 1, chart.axis, ink(HUE_MUTED),
                timeline_counts_steps(timeline) ? "step" : "time");
    for (uint64_t group = timeline_first_group(timeline); group <= timeline->group_count; group++)
        draw_boundary(&chart, timeline_bracket(timeline, group));
    for (uint64_t group = timeline_first_group(timeline); group <= timeline->group_count; group++)
        draw_bracket(&chart, timeline_bracket(timeline, group));
    for (enum lane_phase phase = 0; phase < LANE_PHASES; phase++)
        draw_spans(&chart, phase);
    for (int i = 0; i < chart.count; i++)
        draw_margins(canvas, &chart, frame->scene, chart.shown[i],
                     actor_same(chart.shown[i]->actor, picked));

    uint64_t atoms = frame->run.arrivals;
    for (int i = 0; i < chart.count; i++)
        atoms -= chart.shown[i]->actor.element != NO_ELEMENT;
    if (atoms)
        canvas_print(canvas, left + chart.plot.width + 1, chart.axis, ink(HUE_MUTED), "+%" PRIu64,
                     atoms);
}

void timeline_draw_legend(const struct canvas *edge, const struct timeline *timeline)
{
    enum lane_phase phases[LANE_PHASES];
    const int count = timeline_legend(timeline, phases);
    const int swatch = edge->width > 12 * count ? 2 : 1;
    for (int i = 0, x = 0; i < count; i++) {
        const char *glyph = glyph_of(edge, phases[i]), *name = timeline_phase_names[phases[i]];
        if (x + swatch + text_width(name) + 3 > edge->width)
            return;
        x = canvas_print(edge, x, 0, style_of(phases[i], HUE_PLAIN), " %s%s", glyph,
                         swatch > 1 ? glyph : "");
        x = canvas_print(edge, x, 0, ink(HUE_MUTED), " %s ", name) + swatch - 2;
    }
}
