#include "ui/session/history.h"

#include <stdlib.h>

#include "base/memory.h"

struct segment {
    struct snapshot *before; /* its first step */
    struct event *events;
    size_t count, capacity;
    size_t ends[SEGMENT_STEPS]; /* of each step's events */
};

static struct snapshot *snapshot_copy(const struct snapshot *snapshot)
{
    struct snapshot *copy = memory_copy(snapshot, sizeof *snapshot);
    copy->scene = scene_copy(snapshot->scene);
    return copy;
}

static void snapshot_free(struct snapshot *snapshot)
{
    scene_free(snapshot->scene);
    free(snapshot);
}

static void snapshot_apply(struct snapshot *snapshot, const struct event *event)
{
    scene_apply(snapshot->scene, event);
    timeline_apply(&snapshot->timeline, snapshot->scene, event);
}

static struct segment *segment_of(const struct history *history, uint64_t step)
{
    return history->segments[step / SEGMENT_STEPS % SEGMENTS];
}

static void segment_free(struct segment *segment)
{
    if (!segment)
        return;
    snapshot_free(segment->before);
    free(segment->events);
    free(segment);
}

static void begin_segment(struct history *history, uint64_t step)
{
    struct segment **slot = &history->segments[step / SEGMENT_STEPS % SEGMENTS];
    segment_free(*slot);
    *slot = memory_new(1, sizeof **slot);
    (*slot)->before = snapshot_copy(history->live);
}

static void drop_past(struct history *history)
{
    if (history->past)
        snapshot_free(history->past);
    history->past = NULL;
}

struct history *history_new(struct scene *scene)
{
    struct history *history = memory_new(1, sizeof *history);
    history->live = memory_new(1, sizeof *history->live);
    history->live->scene = scene;
    history->following = true;
    begin_segment(history, 0);
    return history;
}

void history_free(struct history *history)
{
    for (int i = 0; i < SEGMENTS; i++)
        segment_free(history->segments[i]);
    drop_past(history);
    snapshot_free(history->live);
    free(history);
}

static void begin_step(struct history *history)
{
    if (!history->following && !history->past)
        history->past = snapshot_copy(history->live);
    const uint64_t step = ++history->last;
    history->first = step > REWIND_STEPS ? step - REWIND_STEPS : 0;
    if (step % SEGMENT_STEPS == 0)
        begin_segment(history, step);
    segment_of(history, step)->ends[step % SEGMENT_STEPS] = segment_of(history, step)->count;
    if (history->following)
        history->cursor = step;
    else if (history->cursor < history->first)
        history_seek(history, history->first);
}

void history_record(struct history *history, const struct event *event)
{
    while (history->last < event->step)
        begin_step(history);
    struct segment *segment = segment_of(history, history->last);
    segment->events =
        memory_reserve(segment->events, &segment->capacity, segment->count + 1, sizeof *event);
    segment->events[segment->count++] = *event;
    segment->ends[history->last % SEGMENT_STEPS] = segment->count;
    snapshot_apply(history->live, event);
}

const struct event *history_step(const struct history *history, uint64_t step, size_t *count)
{
    const struct segment *segment = segment_of(history, step);
    const size_t index = step % SEGMENT_STEPS, start = index ? segment->ends[index - 1] : 0;
    *count = segment->ends[index] - start;
    return *count ? &segment->events[start] : NULL;
}

void history_seek(struct history *history, uint64_t step)
{
    history->following = false;
    if (step >= history->last) {
        drop_past(history);
        history->cursor = history->last;
        return;
    }
    if (step < history->first)
        step = history->first;

    uint64_t next = history->cursor + 1;
    if (!history->past || step < history->cursor || step - history->cursor > SEGMENT_STEPS) {
        drop_past(history);
        history->past = snapshot_copy(segment_of(history, step)->before);
        next = step - step % SEGMENT_STEPS;
    }
    for (size_t count; next <= step; next++) {
        const struct event *events = history_step(history, next, &count);
        for (size_t i = 0; i < count; i++)
            snapshot_apply(history->past, &events[i]);
    }
    history->cursor = step;
}

void history_follow(struct history *history)
{
    history_seek(history, history->last);
    history->following = true;
}

const struct snapshot *history_at_cursor(const struct history *history)
{
    return history->past ? history->past : history->live;
}
