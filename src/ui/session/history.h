/* A run's recent events, and the scene and timeline at a cursor among them. It keeps at least
 * REWIND_STEPS, in stretches that each begin with a copy of both. */
#ifndef UI_SESSION_HISTORY_H
#define UI_SESSION_HISTORY_H

#include "ui/scene/timeline.h"

struct history;

/* Takes the scene, which has had no events. */
struct history *history_new(struct scene *scene);
void history_free(struct history *history);

/* The cursor stays where it is, unless that step is forgotten. */
void history_record(struct history *history, const struct event *event);

uint64_t history_first(const struct history *history);
uint64_t history_last(const struct history *history);
uint64_t history_cursor(const struct history *history);

/* Clamps to what is recorded. */
void history_seek(struct history *history, uint64_t step);

/* The cursor will follow whatever is recorded next, until the next seek. */
void history_follow(struct history *history);

const struct scene *history_scene(const struct history *history);
const struct timeline *history_timeline(const struct history *history);

/* The events of a step that is recorded, valid until the next is. */
const struct event *history_step(const struct history *history, uint64_t step, size_t *count);

#endif
