/* The bundled scenarios, in teaching order. scenarios/03-leftover.yaml is the lesson "leftover". */
#ifndef MODEL_SCENARIO_LESSONS_H
#define MODEL_SCENARIO_LESSONS_H

#include <stddef.h>

#include "base/embedded.h"
#include "base/error.h"

struct lesson {
    char name[64];
    const char *text;
    size_t size;
};

size_t lesson_count(void);
size_t challenge_count(void);

/* The challenges follow the lessons. */
struct lesson lesson_at(size_t index);

/* A lesson or a challenge, by name, with or without its number and ".yaml". */
bool lesson_find(const char *name, struct lesson *lesson, struct error *error);

/* The bundled C file that a scenario's `strategy` names, without ".c"; or NULL. */
const struct embedded *lesson_file(const char *strategy);

#endif
