/* What a note asks before it shows its text, which is then the reason for the answer. */
#ifndef MODEL_SCENARIO_QUESTION_H
#define MODEL_SCENARIO_QUESTION_H

#include "base/error.h"

enum { MOST_CHOICES = 9 }; /* each has a digit key */

struct question {
    char *ask; /* NULL if the note asks nothing */
    char *choices[MOST_CHOICES];
    int choice_count; /* 0 for an open question */
    int answer;       /* from 1; 0 for an open question */
};

struct document_note;

/* Into a zeroed question, which must be freed even after a failure. The error has a position. */
bool question_read(struct question *question, const struct document_note *entry,
                   struct error *error);
void question_write(const struct question *question, struct document_note *entry);

struct question question_copy(const struct question *question);
void question_free(struct question *question);

#endif
