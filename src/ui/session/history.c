#include "ui/session/history.h"

#include <stdlib.h>

#include "base/memory.h"
#include "ui/session/session.h"

enum { STRETCH_STEPS = 2048, STRETCHES = REWIND_STEPS / STRETCH_STEPS + 3 };

/* All that is made of the events up to some step. */
struct fold {
    struct scene *scene;
    struct timeline timeline;
};

struct stretch {
    struct fold *before; /* its first step */
    struct event *events;
    size_t count, capacity;
    size_t ends[STRETCH_STEPS]; /* of each step's events */
};

struct history {
    struct fold *live;
    struct fold *past; /* at `cursor`; NULL while the cursor is on the last step */
    uint64_t cursor, last;
    bool following;
    struct stretch *stretches[STRETCHES]; /* a ring */
};

static struct fold *fold_copy(const struct fold *fold)
{
    struct fold *copy = memory_copy(fold, sizeof *fold);
    copy->scene = scene_copy(fold->scene);
    return copy;
}

static void fold_free(struct fold *fold)
{
    scene_free(fold->scene);
    free(fold);
}

static void fold_apply(struct fold *fold, const struct event *event)
{
    scene_apply(fold->scene, event);
    timeline_apply(&fold->timeline, fold->scene, event);
}

static struct stretch *stretch_of(const struct history *history, uint64_t step)
{
    return history->stretches[step / STRETCH_STEPS % STRETCHES];
}

static void stretch_free(struct stretch *stretch)
{
    if (!stretch)
        return;
    fold_free(stretch->before);
    free(stretch->events);
    free(stretch);
}

static void begin_stretch(struct history *history, uint64_t step)
{
    struct stretch **slot = &history->stretches[step / STRETCH_STEPS % STRETCHES];
    stretch_free(*slot);
    *slot = memory_new(1, sizeof **slot);
    (*slot)->before = fold_copy(history->live);
}

static void drop_past(struct history *history)
{
    if (history->past)
        fold_free(history->past);
    history->past = NULL;
}

struct history *history_new(struct scene *scene)
{
    struct history *history = memory_new(1, sizeof *history);
    history->live = memory_new(1, sizeof *history->live);
    history->live->scene = scene;
    history->following = true;
    begin_stretch(history, 0);
    return history;
}

void history_free(struct history *history)
{
    for (int i = 0; i < STRETCHES; i++)
        stretch_free(history->stretches[i]);
    drop_past(history);
    fold_free(history->live);
    free(history);
}

static void begin_step(struct history *history)
{
    if (!history->following && !history->past)
        history->past = fold_copy(history->live);
    const uint64_t step = ++history->last;
    if (step % STRETCH_STEPS == 0)
        begin_stretch(history, step);
    stretch_of(history, step)->ends[step % STRETCH_STEPS] = stretch_of(history, step)->count;
    if (history->following)
        history->cursor = step;
    else if (history->cursor < history_first(history))
        history_seek(history, history_first(history));
}

void history_record(struct history *history, const struct event *event)
{
    while (history->last < event->step)
        begin_step(history);
    struct stretch *stretch = stretch_of(history, history->last);
    stretch->events =
        memory_reserve(stretch->events, &stretch->capacity, stretch->count + 1, sizeof *event);
    stretch->events[stretch->count++] = *event;
    stretch->ends[history->last % STRETCH_STEPS] = stretch->count;
    fold_apply(history->live, event);
}

uint64_t history_first(const struct history *history)
{
    return history->last > REWIND_STEPS ? history->last - REWIND_STEPS : 0;
}

uint64_t history_last(const struct history *history)
{
    return history->last;
}

uint64_t history_cursor(const struct history *history)
{
    return history->cursor;
}

const struct event *history_step(const struct history *history, uint64_t step, size_t *count)
{
    const struct stretch *stretch = stretch_of(history, step);
    const size_t index = step % STRETCH_STEPS, start = index ? stretch->ends[index - 1] : 0;
    *count = stretch->ends[index] - start;
    return *count ? &stretch->events[start] : NULL;
}

void history_seek(struct history *history, uint64_t step)
{
    history->following = false;
    if (step >= history->last) {
        drop_past(history);
        history->cursor = history->last;
        return;
    }
    if (step < history_first(history))
        step = history_first(history);

    uint64_t next = history->cursor + 1;
    if (!history->past || step < history->cursor || step - history->cursor > STRETCH_STEPS) {
        drop_past(history);
        history->past = fold_copy(stretch_of(history, step)->before);
        next = step - step % STRETCH_STEPS;
    }
    for (size_t count; next <= step; next++) {
        const struct event *events = history_step(history, next, &count);
        for (size_t i = 0; i < count; i++)
            fold_apply(history->past, &events[i]);
    }
    history->cursor = step;
}

void history_follow(struct history *history)
{
    history_seek(history, history->last);
    history->following = true;
}

static const struct fold *at_cursor(const struct history *history)
{
    return history->past ? history->past : history->live;
}

const struct scene *history_scene(const struct history *history)
{
    return at_cursor(history)->scene;
}

const struct timeline *history_timeline(const struct history *history)
{
    return &at_cursor(history)->timeline;
}
