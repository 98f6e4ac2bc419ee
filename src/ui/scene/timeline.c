#include "ui/scene/timeline.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/scene/phrase.h"

enum { LARGEST_SPELT_GROUP = 8 };

const char *const timeline_phase_names[LANE_PHASES] = {
    [LANE_RETURNED] = "returned", [LANE_BONDED] = "bonded",     [LANE_ASLEEP] = "asleep",
    [LANE_RUNNABLE] = "runnable", [LANE_ADMITTED] = "admitted", [LANE_BONDING] = "bonding",
    [LANE_OVERLAP] = "overlap",
};

static struct interval open_span(const struct timeline *timeline, int index)
{
    const struct lane *lane = &timeline->lanes[index];
    return (struct interval){ lane->serial, index, lane->phase, lane->changed, timeline->now };
}

/* What a thread passes through within one step leaves no span. */
static void end_span(struct timeline *timeline, int index)
{
    if (timeline->lanes[index].changed.step == timeline->now.step)
        return;
    timeline->partial |= timeline->span_count >= TIMELINE_SPANS;
    timeline->spans[timeline->span_count++ % TIMELINE_SPANS] = open_span(timeline, index);
    timeline->seen[timeline->lanes[index].phase] = true;
    timeline->lanes[index].changed = timeline->now;
}

/* Half of the lanes are kept for the past, however long the queue. */
static int spare_lane(const struct timeline *timeline)
{
    const struct lane *lanes = timeline->lanes;
    int finished = 0, stalest = -1, newest = -1;
    for (int i = 0; i < TIMELINE_LANES; i++) {
        if (lanes[i].fate != FATE_ALIVE) {
            finished++;
            if (stalest < 0 || lanes[i].changed.step < lanes[stalest].changed.step)
                stalest = i;
        } else if (!lanes[i].group && lanes[i].phase < LANE_ADMITTED &&
                   (newest < 0 || lanes[i].serial > lanes[newest].serial)) {
            newest = i;
        }
    }
    if (newest >= 0 && finished <= TIMELINE_LANES / 2)
        return newest;
    return stalest >= 0 ? stalest : (int)(timeline->opened % TIMELINE_LANES);
}

static struct lane *lane_for(struct timeline *timeline, struct actor actor)
{
    for (int i = 0; i < timeline->alive_count; i++)
        if (actor_same(timeline->lanes[timeline->alive[i]].actor, actor))
            return &timeline->lanes[timeline->alive[i]];
    const bool full = timeline->lane_count == TIMELINE_LANES;
    const int index = full ? spare_lane(timeline) : timeline->lane_count++;
    struct lane *lane = &timeline->lanes[index];
    if (!full || lane->fate != FATE_ALIVE)
        timeline->alive[timeline->alive_count++] = index;
    timeline->partial |= full;
    *lane = (struct lane){ .actor = actor,
                           .serial = ++timeline->opened,
                           .phase = LANE_RUNNABLE,
                           .opened = timeline->now,
                           .changed = timeline->now };
    return lane;
}

static bool is_bonding(const struct lane *lane, const struct scene *scene)
{
    const struct scene_thread *thread = lane->group ? scene_thread(scene, lane->actor) : NULL;
    return thread && thread->place == PLACE_BONDING;
}

/* The group of some atom that is bonding, other than `except`; 0 if there is none. */
static uint64_t group_bonding(const struct timeline *timeline, const struct scene *scene,
                              uint64_t except)
{
    for (int i = 0; i < timeline->alive_count; i++) {
        const struct lane *lane = &timeline->lanes[timeline->alive[i]];
        if (lane->group != except && is_bonding(lane, scene))
            return lane->group;
    }
    return 0;
}

static void begin_release(struct timeline *timeline, const struct scene *scene, struct actor atom)
{
    const struct molecule *molecule = scene_molecule(scene);
    const struct group *group = scene_latest_group(scene);
    struct bracket *bracket = &timeline->brackets[group->number % TIMELINE_GROUPS];
    if (bracket->number != group->number) {
        timeline->partial |= bracket->number != 0;
        timeline->group_count = group->number;
        *bracket = (struct bracket){ .number = group->number,
                                     .from = timeline->now,
                                     .early = group_bonding(timeline, scene, 0) != 0 };
    }
    bracket->whole = group->count == molecule->size;
    bracket->malformed = group->malformed;
    if (molecule->size <= LARGEST_SPELT_GROUP && atom.element != NO_ELEMENT)
        text_append(bracket->symbols, sizeof bracket->symbols, "%s",
                    molecule->symbol[atom.element]);
}

static void note_release(struct timeline *timeline, struct lane *lane, enum event_kind kind)
{
    struct bracket *bracket = &timeline->brackets[lane->group % TIMELINE_GROUPS];
    if (kind == EVENT_BOND_BEGIN) {
        lane->group = timeline->group_count;
        lane->released = timeline->now;
    } else if (kind == EVENT_BOND_END && lane->group && bracket->number == lane->group) {
        timeline->instant |= lane->released.micros == timeline->now.micros;
        bracket->ended++;
        bracket->to = timeline->now;
    }
}

static enum lane_phase phase_of(const struct scene_thread *thread, bool overlap)
{
    switch (thread->place) {
    case PLACE_ADMITTED:
        return LANE_ADMITTED;
    case PLACE_BONDING:
        return overlap ? LANE_OVERLAP : LANE_BONDING;
    case PLACE_BONDED:
        return LANE_BONDED;
    default:
        if (thread->actor.element == NO_ELEMENT && thread->op == OP_BOND_END)
            return LANE_BONDING;
        if (thread->left)
            return LANE_RETURNED;
        return thread->asleep ? LANE_ASLEEP : LANE_RUNNABLE;
    }
}

/* One thread's call can move others, so every lane is compared with the scene. */
static void follow_scene(struct timeline *timeline, const struct scene *scene,
                         const struct event *event)
{
    const uint64_t one = group_bonding(timeline, scene, 0);
    const bool overlap = one && group_bonding(timeline, scene, one);
    for (int at = timeline->alive_count - 1; at >= 0; at--) {
        const int i = timeline->alive[at];
        struct lane *lane = &timeline->lanes[i];
        const struct scene_thread *thread = scene_thread(scene, lane->actor);
        if (!thread) {
            end_span(timeline, i);
            lane->fate = event->kind == EVENT_CANCEL ? FATE_CANCELLED : FATE_RETURNED;
            timeline->alive[at] = timeline->alive[--timeline->alive_count];
        } else if (phase_of(thread, overlap) != lane->phase) {
            end_span(timeline, i);
            lane->phase = phase_of(thread, overlap);
        }
    }
}

static void extend_brackets(struct timeline *timeline, int size)
{
    for (uint64_t number = timeline->settled + 1; number <= timeline->group_count; number++) {
        struct bracket *bracket = &timeline->brackets[number % TIMELINE_GROUPS];
        if (bracket->number == number && bracket->ended < size)
            bracket->to = timeline->now;
        else if (number == timeline->settled + 1)
            timeline->settled = number;
    }
}

void timeline_apply(struct timeline *timeline, const struct scene *scene, const struct event *event)
{
    timeline->now = (struct moment){ event->step, event->micros };
    if (event->kind == EVENT_BOND_BEGIN)
        begin_release(timeline, scene, event->atom);
    if (event->atom.number && (event->kind == EVENT_BOND_END || scene_thread(scene, event->atom)))
        note_release(timeline, lane_for(timeline, event->atom), event->kind);
    follow_scene(timeline, scene, event);
    extend_brackets(timeline, scene_molecule(scene)->size);
}

bool timeline_next_span(const struct timeline *timeline, size_t *cursor, struct interval *interval)
{
    const size_t ended =
        timeline->span_count < TIMELINE_SPANS ? (size_t)timeline->span_count : TIMELINE_SPANS;
    while (*cursor < ended + (size_t)timeline->lane_count) {
        const size_t at = (*cursor)++;
        *interval = at < ended ? timeline->spans[at] : open_span(timeline, (int)(at - ended));
        const struct lane *lane = &timeline->lanes[interval->lane];
        if (at < ended ? lane->serial == interval->serial : lane->fate == FATE_ALIVE)
            return true;
    }
    return false;
}

uint64_t timeline_first_group(const struct timeline *timeline)
{
    return timeline->group_count > TIMELINE_GROUPS ? timeline->group_count - TIMELINE_GROUPS + 1
                                                   : 1;
}

const struct bracket *timeline_bracket(const struct timeline *timeline, uint64_t number)
{
    const struct bracket *bracket = &timeline->brackets[number % TIMELINE_GROUPS];
    return number && bracket->number == number ? bracket : NULL;
}

int timeline_legend(const struct timeline *timeline, enum lane_phase phases[LANE_PHASES])
{
    static const enum lane_phase order[] = { LANE_ASLEEP,  LANE_RUNNABLE, LANE_ADMITTED,
                                             LANE_BONDING, LANE_OVERLAP,  LANE_RETURNED,
                                             LANE_BONDED };
    int count = 0;
    for (size_t i = 0; i < ARRAY_LEN(order); i++) {
        bool wanted =
            timeline->seen[order[i]] || (order[i] >= LANE_ASLEEP && order[i] <= LANE_BONDING);
        for (int lane = 0; lane < timeline->lane_count; lane++)
            wanted |=
                timeline->lanes[lane].fate == FATE_ALIVE && timeline->lanes[lane].phase == order[i];
        if (wanted)
            phases[count++] = order[i];
    }
    return count;
}

struct scene_text timeline_label(const struct bracket *bracket)
{
    return phrase("#%" PRIu64 "%s%s%s", bracket->number, *bracket->symbols ? " " : "",
                  bracket->symbols, bracket->malformed ? " ✗" : "");
}

bool timeline_counts_steps(const struct timeline *timeline)
{
    return timeline->instant || (timeline->now.micros == 0 && timeline->now.step > 1);
}

int64_t timeline_position(const struct timeline *timeline, struct moment moment)
{
    return timeline_counts_steps(timeline) ? (int64_t)moment.step : moment.micros;
}

struct duration_text timeline_tick_label(const struct timeline *timeline, int64_t position)
{
    if (position && !timeline_counts_steps(timeline))
        return duration_format(position);
    struct duration_text label;
    snprintf(label.text, sizeof label.text, "%" PRId64, position);
    return label;
}

int64_t timeline_tick(int64_t least, enum ticks ticks)
{
    static const int64_t tenths[] = { 10, 15, 20, 30, 40, 50, 60, 80 };
    for (int64_t decade = 1;; decade *= 10)
        for (size_t i = 0; i < ARRAY_LEN(tenths); i++) {
            const int64_t tick = decade < 10 ? tenths[i] / 10 : tenths[i] * (decade / 10);
            if (tick >= least && (ticks == TICKS_SNUG || 100 % tenths[i] == 0))
                return tick;
        }
}
