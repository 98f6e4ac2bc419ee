/* Events and verdicts as JSON Lines. Keys may be added here, and never changed or removed. */
#ifndef CLI_REPORT_JSON_H
#define CLI_REPORT_JSON_H

#include <jansson.h>

#include "ui/scene/scene.h"

/* The event must just have been applied to the scene. NULL for one that only the screen needs. */
json_t *report_event_json(const struct scene *scene, const struct event *event);

json_t *report_verdict_json(const char *subject, const struct molecule *molecule,
                            const struct verdict *verdict);

/* Any bytes, as a string. */
json_t *report_string(const char *text);

/* Write one line to standard output, and release the object. */
void report_json(json_t *object);

#endif
