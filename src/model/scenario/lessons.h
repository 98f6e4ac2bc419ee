/* The bundled scenarios, in teaching order. scenarios/03-leftover.yaml is the lesson "leftover". */
#ifndef MODEL_SCENARIO_LESSONS_H
#define MODEL_SCENARIO_LESSONS_H

#include <stddef.h>

#include "base/error.h"

struct lesson {
    char name[64];
    const char *text;
    size_t size;
};

size_t lesson_count(void);
struct lesson lesson_at(size_t index);

/* By name, with or without its number and ".yaml". */
bool lesson_find(const char *name, struct lesson *lesson, struct error *error);

#endif
