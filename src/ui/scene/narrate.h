/* The words for a scene. */
#ifndef UI_SCENE_NARRATE_H
#define UI_SCENE_NARRATE_H

#include "ui/scene/state.h"

/* narrate.c. An event is told from the scene before it if it is about what changes or goes, and
 * otherwise from the scene after it. `fresh` is the rules that it is the first to break. */
void narrate_before(struct scene *scene, const struct event *event);
void narrate_after(struct scene *scene, const struct event *event, rule_set fresh);
void narrate_end_step(struct scene *scene);

/* calls.c: "signal %s", or once it is done "signals %s"; and a completed call as a sentence, with
 * no final stop. */
struct scene_text explain_op(enum op op, bool done, const char *object);
struct scene_text explain_call(const struct scene *scene, const struct event *event);

/* Likewise for a call, or a sleep, that h2oviz has added to a whole program. */
struct scene_text explain_scaffold(const struct scene *scene, const struct event *event,
                                   enum scaffold scaffold);

/* explain.c: why a thread has just fallen asleep, and how things stand at rest. */
struct scene_text explain_wait(const struct scene *scene, const struct slot *slot);
struct scene_text explain_rest(const struct scene *scene);
struct scene_text explain_hang(const struct scene *scene);

/* For scene_copy() and scene_free(). */
void narrate_share_lines(const struct scene *copy);
void narrate_free_lines(const struct scene *scene);

#endif
