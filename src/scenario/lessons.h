/* The bundled scenarios, in teaching order. scenarios/03-leftover.yaml is the lesson "leftover". */
#ifndef SCENARIO_LESSONS_H
#define SCENARIO_LESSONS_H

#include <stddef.h>

struct lesson {
    char name[64];
    const char *text;
    size_t size;
};

size_t lesson_count(void);
struct lesson lesson_at(size_t index);

#endif
