/* The words of the course, in teaching order. No lesson shows one before it has been taught. */
#ifndef MODEL_SCENARIO_GLOSSARY_H
#define MODEL_SCENARIO_GLOSSARY_H

#include <stddef.h>

enum { MEANING_COLUMNS = 60 };

struct term {
    const char *name;
    const char *forms;   /* its other forms, with commas between them */
    const char *meaning; /* in words that come no later; at most MEANING_COLUMNS long */
    const char *lesson;  /* the name of the lesson that teaches it */
};

/* NULL past the last. */
const struct term *glossary_at(size_t index);

#endif
