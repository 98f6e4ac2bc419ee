/* How large the threads are, and how the columns share the width. A plan depends on the design and
 * not on who is where, so nothing shifts as a run goes on. */
#include "ui/tui/picture/drawing.h"

enum {
    TRIM_ROWS = 3,     /* a heading, and a box's top and bottom */
    ROOMY_HEIGHT = 12, /* from here on a footer is worth its row */
    TALLY_WIDTH = 4,
    WIDEST_LEAST_FIGURE = 26,
};

/* Widths are granted a level at a time. The first must fit. */
enum level { LEVEL_LEAST, LEVEL_CLEAR, LEVEL_ROOMY, LEVEL_AMPLE, LEVELS };

struct wishes {
    int widths[STRIPS][LEVELS];
    int rows;
};

struct sizing {
    const struct scene *scene;
    const struct design *design;
    const struct plan *plan;
    int names;
    struct point token;
};

static void wish(struct wishes *wishes, enum strip strip, enum level from, int width)
{
    for (enum level level = from; level < LEVELS; level++)
        wishes->widths[strip][level] = larger(wishes->widths[strip][level], width);
}

static int row_of_tokens(const struct sizing *sizing, int count)
{
    return count * (sizing->token.x + 1) - 1;
}

/* Threads sleep in some queues, and only pass through others. */
static void wish_queue(const struct sizing *sizing, struct wishes *wishes, bool first, bool sleeps)
{
    const enum token_size size = sizing->plan->size;
    const int least =
        token_extent(size > TOKEN_NARROW ? size - 1 : size, sizing->names + !sizing->plan->tight).x;
    wish(wishes, STRIP_QUEUE, LEVEL_LEAST, least);
    if (first && size > TOKEN_BIG)
        wish(wishes, STRIP_QUEUE, LEVEL_LEAST, row_of_tokens(sizing, 1) + TALLY_WIDTH);
    wish(wishes, STRIP_QUEUE, LEVEL_CLEAR, row_of_tokens(sizing, first ? 2 : 1));
    wish(wishes, STRIP_QUEUE, LEVEL_ROOMY, row_of_tokens(sizing, first || sleeps ? 2 : 1));
    if (first)
        wish(wishes, STRIP_QUEUE, LEVEL_ROOMY, row_of_tokens(sizing, 2) + TALLY_WIDTH);
    wish(wishes, STRIP_QUEUE, LEVEL_AMPLE,
         first || sleeps ? row_of_tokens(sizing, 3) + TALLY_WIDTH : row_of_tokens(sizing, 2));
}

static void wish_barrier(const struct sizing *sizing, const struct station *station,
                         struct wishes *wishes)
{
    const struct scene_part *part = scene_part(sizing->scene, station->part);
    const int size = part ? part->size : 0, abreast = clamp(size - 1, 2, 6);
    const int lines = (clamp(size, 1, 9) + 2) / 3 * (sizing->names + 3) + 1;
    const int rows = sizing->plan->rows - TRIM_ROWS;
    wish(wishes, STRIP_FIXTURE, LEVEL_LEAST,
         sizing->token.y == 1 && rows >= 4 ? row_of_tokens(sizing, 1) + 4
                                           : row_of_tokens(sizing, 2) + 2);
    wish(wishes, STRIP_FIXTURE, LEVEL_LEAST, snprintf(NULL, 0, "%d of %d", size, size) + 2);
    wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR, larger(lines, text_width("barrier: 0 of 3")));
    wish(wishes, STRIP_FIXTURE, LEVEL_ROOMY, row_of_tokens(sizing, 2) + 4);
    wish(wishes, STRIP_FIXTURE, LEVEL_AMPLE, row_of_tokens(sizing, abreast) + 4);
}

static void wish_monitor(const struct sizing *sizing, int lock, struct wishes *wishes)
{
    int benches[MAX_STATIONS];
    const int count = monitor_benches(sizing->design, lock, benches);
    const int height = sizing->token.y, bench_rows = count ? height + 1 : 0;
    const struct counter_block counters = monitor_counters(sizing->scene, sizing->plan, lock);
    /* With no bench, the last row is left spare. */
    wishes->rows = larger(height, counters.rows) + 2 + larger(bench_rows, 1);

    const int room = token_extent(sizing->plan->size, sizing->names + 1).x + 2 +
                     (counters.rows ? counters.width + 1 : 0);
    const struct station *station = &sizing->design->stations[lock];
    wish(wishes, STRIP_FIXTURE, LEVEL_LEAST, larger(room, (count - 1) * (sizing->token.x + 4)));
    wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR,
         larger(room + 2, text_width(station_title(sizing->scene, station).text) + 10));
    wish(wishes, STRIP_FIXTURE, LEVEL_ROOMY, count * (row_of_tokens(sizing, 2) + 2));
}

static int figure_width(const struct sizing *sizing, enum token_size size)
{
    struct figure figure;
    const int rows = sizing->plan->rows - 2;
    while (!figure_plan(&figure, sizing->scene, token_extent(size, sizing->names), rows))
        if (size-- == TOKEN_SYMBOL)
            return 0;
    return figure.extent.x;
}

static void wish_group(const struct sizing *sizing, struct wishes *wishes)
{
    const int full = figure_width(sizing, sizing->plan->size);
    const int title = text_width(scene_words(sizing->scene)->group) + text_width(" 10 ✓");
    int least = scene_molecule(sizing->scene)->size <= 3 ? full : figure_width(sizing, TOKEN_LINE);
    if (scene_molecule(sizing->scene)->size > 3)
        least = clamp(least, smaller(title - 1, WIDEST_LEAST_FIGURE), WIDEST_LEAST_FIGURE);
    else if (sizing->token.y > 1)
        least = larger(least, smaller(title - 1, WIDEST_LEAST_FIGURE));
    wish(wishes, STRIP_FIXTURE, LEVEL_LEAST, larger(least, text_width("malformed")));
    wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR, title);
    const int narrow =
        figure_width(sizing, sizing->plan->size < TOKEN_NARROW ? sizing->plan->size : TOKEN_NARROW);
    wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR, narrow);
    wish(wishes, STRIP_FIXTURE, LEVEL_ROOMY, full);
    wish(wishes, STRIP_FIXTURE, LEVEL_AMPLE, full + 4);
}

static void wish_station(const struct sizing *sizing, int index, bool first, struct wishes *wishes)
{
    const struct station *station = &sizing->design->stations[index];
    const bool passage = station->kind == STATION_BOND || station->kind == STATION_BARRIER;
    const bool occupied = scene_standing(sizing->scene, index, SIDE_OUTSIDE, ALL_LANES, NULL, 0);
    if (passage ? first || station->approached || (occupied && index != BOND_STATION)
                : station->kind == STATION_SEMAPHORE || station->kind == STATION_LOCK)
        wish_queue(sizing, wishes, first, !passage);
    switch (station->kind) {
    case STATION_BOND:
        wish_group(sizing, wishes);
        break;
    case STATION_SEMAPHORE:
        wish(wishes, STRIP_FIXTURE, LEVEL_LEAST, gate_width(sizing->scene, station, false));
        wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR, gate_width(sizing->scene, station, true));
        if (sizing->plan->size > TOKEN_BIG)
            wish(wishes, STRIP_FIXTURE, LEVEL_ROOMY, gate_width(sizing->scene, station, true) + 4);
        break;
    case STATION_LOCK:
        wish_monitor(sizing, index, wishes);
        break;
    case STATION_BARRIER:
        wish_barrier(sizing, station, wishes);
        break;
    default:
        wish(wishes, STRIP_FIXTURE, LEVEL_LEAST, row_of_tokens(sizing, 1) + TALLY_WIDTH + 1);
        wish(wishes, STRIP_FIXTURE, LEVEL_CLEAR, row_of_tokens(sizing, 2) + 2);
        wish(wishes, STRIP_FIXTURE, LEVEL_ROOMY, row_of_tokens(sizing, 2) + TALLY_WIDTH + 2);
        wish(wishes, STRIP_FIXTURE, LEVEL_AMPLE, row_of_tokens(sizing, 3) + TALLY_WIDTH + 2);
    }
}

static struct wishes wishes_of(const struct sizing *sizing, const struct column *column, bool first)
{
    struct wishes wishes = { .rows = column->count * sizing->token.y + TRIM_ROWS };
    if (sizing->design->stations[column->stations[0]].kind != STATION_SEMAPHORE)
        wishes.rows = larger(wishes.rows, column->count * (sizing->token.y + 1) + 1);
    else if (column->count > 2) /* each needs a row for its name */
        wishes.rows = larger(wishes.rows, 2 * column->count + TRIM_ROWS);
    for (int i = 0; i < column->count; i++)
        wish_station(sizing, column->stations[i], first, &wishes);
    wish(&wishes, STRIP_ARROW, LEVEL_LEAST, 1);
    wish(&wishes, STRIP_ARROW, LEVEL_ROOMY, 3);
    wish(&wishes, STRIP_ARROW, LEVEL_AMPLE, 5);
    return wishes;
}

static int lowest_lane(const struct station *station)
{
    return __builtin_ctz(station->lanes | 1U << LANES);
}

static void gather_columns(struct plan *plan, const struct design *design)
{
    plan->column_count = 0;
    for (int lane = 0; lane <= LANES; lane++) {
        for (int i = 0; i < design->count; i++) {
            const struct station *station = &design->stations[i];
            if (lowest_lane(station) != lane ||
                (station->kind == STATION_CONDITION && station->lock != NO_STATION))
                continue;
            while (plan->column_count <= station->column)
                plan->columns[plan->column_count++].count = 0;
            struct column *column = &plan->columns[station->column];
            column->stations[column->count++] = i;
        }
    }
}

/* Within a level, fixtures come before queues and queues before arrows. */
static int grant(struct plan *plan, const struct wishes *wishes, enum level level, int spare)
{
    static const enum strip order[] = { STRIP_FIXTURE, STRIP_QUEUE, STRIP_ARROW };
    for (int turn = 0; turn < STRIPS; turn++) {
        const enum strip strip = order[turn];
        int all = 0;
        for (int i = 0; i < plan->column_count; i++)
            all += wishes[i].widths[strip][level] - plan->columns[i].widths[strip];
        if (strip == STRIP_ARROW && all > spare && level > LEVEL_LEAST) /* they look alike */
            continue;
        for (int i = 0; i < plan->column_count; i++) {
            const int more = wishes[i].widths[strip][level] - plan->columns[i].widths[strip];
            if (more <= spare || level == LEVEL_LEAST) {
                plan->columns[i].widths[strip] += more;
                spare -= more;
            }
        }
    }
    return spare;
}

static bool share_width(struct plan *plan, const struct scene *scene, int width)
{
    const int names = crowd_first_name_width(scene);
    const struct sizing sizing = { scene, scene_design(scene), plan, names,
                                   token_extent(plan->size, names) };
    struct wishes wishes[MAX_STATIONS] = { 0 };
    for (int i = 0; i < plan->column_count; i++) {
        wishes[i] = wishes_of(&sizing, &plan->columns[i], i == 0);
        if (wishes[i].rows > plan->rows)
            return false;
        for (enum strip strip = 0; strip < STRIPS; strip++)
            plan->columns[i].widths[strip] = 0;
    }
    int spare = grant(plan, wishes, LEVEL_LEAST, width - (plan->column_count - 1));
    if (spare < 0)
        return false;
    int lacking = -spare;
    for (int i = 0; i < plan->column_count; i++)
        for (enum strip strip = 0; strip < STRIPS; strip++)
            lacking += wishes[i].widths[strip][LEVEL_CLEAR] - plan->columns[i].widths[strip];
    if (lacking > 0 && plan->counters == COUNTERS_FULL)
        return false;
    for (enum level level = LEVEL_CLEAR; level < LEVELS; level++)
        spare = grant(plan, wishes, level, spare);
    for (int i = 0, x = spare / 2; i < plan->column_count; i++) {
        plan->columns[i].x = x;
        x += column_width(&plan->columns[i]) + 1;
    }
    return true;
}

static bool has_own_words(const struct scene *scene)
{
    bool any = false;
    for (int element = 0; element < scene_molecule(scene)->elements; element++)
        any |= scene_has_own_word(scene, element);
    return any;
}

/* Two rows of tokens, or one for each station of the tallest column. One more row closes a bench,
 * and tokens of one row can use a few. */
static bool share_height(struct plan *plan, const struct scene *scene, int height)
{
    const struct design *design = scene_design(scene);
    int lanes = 2;
    const bool benches = design_count_kind(design, STATION_CONDITION) > 0;
    for (int i = 0; i < plan->column_count; i++)
        lanes = larger(lanes, plan->columns[i].count);
    const int least = lanes * token_extent(plan->size, 0).y + TRIM_ROWS;
    const int most = plan->size == TOKEN_LINE ? 3 * lanes + TRIM_ROWS : least + benches;

    const bool counters = monitor_has_loose_counters(scene, plan);
    plan->has_footer = height > least && (counters || has_own_words(scene) ||
                                          (height >= ROOMY_HEIGHT && height > most));
    plan->rows = smaller(most, height - plan->has_footer);
    plan->top = (height - plan->has_footer - plan->rows) / 2;
    return height >= least &&
           (plan->has_footer || plan->counters != COUNTERS_LOOSE || plan->size == TOKEN_LINE);
}

static bool fit_counters(struct plan *plan, const struct scene *scene, int width, int height)
{
    for (int form = COUNTERS_FULL; form <= COUNTERS_LOOSE; form++) {
        plan->counters = (enum counter_form)form;
        if (share_height(plan, scene, height) && share_width(plan, scene, width))
            return true;
    }
    return false;
}

bool plan_fit(struct plan *plan, const struct scene *scene, int width, int height)
{
    gather_columns(plan, scene_design(scene));
    plan->tight = false;
    for (plan->size = TOKEN_HUGE; plan->size >= TOKEN_LINE; plan->size--)
        if (fit_counters(plan, scene, width, height))
            return true;
    plan->size = TOKEN_LINE;
    plan->tight = true;
    return fit_counters(plan, scene, width, height);
}

struct rect plan_spare_row(const struct plan *plan, const struct design *design, int width,
                           int height)
{
    if (plan->has_footer)
        return (struct rect){ 0, height - 1, width, 1 };
    const struct column *first = plan->columns;
    const enum station_kind kind = design->stations[first->stations[0]].kind;
    int benches[MAX_STATIONS], end = first->x + column_width(first);
    if (kind == STATION_LOCK ? monitor_benches(design, first->stations[0], benches) > 0
                             : plan->rows < 2 * first->count + TRIM_ROWS)
        end = first->x;
    else if (kind != STATION_LOCK && kind != STATION_SEMAPHORE)
        end = first->count > 1 ? first->x : end - first->widths[STRIP_FIXTURE] - 1;
    return (struct rect){ 0, plan->top + plan->rows - 1, end, 1 };
}
