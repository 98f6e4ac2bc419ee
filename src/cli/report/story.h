/* A failure's steps as they are told to the author: without the routine ones, and with each long
 * stretch of a loop cut to its first and last rounds. */
#ifndef CLI_REPORT_STORY_H
#define CLI_REPORT_STORY_H

#include "cli/report/proof.h"

/* A sentence of the narration. Only a step's first has a line, and that may be 0. */
struct told_step {
    uint64_t step;
    char *sentence;
    bool first;
    int line;
    struct actor thread; /* nobody if the sentence must be kept, even in a loop */
    enum op op;
};

struct story {
    struct told_step *steps;
    size_t count, capacity;
    bool abridged; /* some routine step is left out with no word of it */
};

/* Of proof->reported. `failure` is the scenario that runs into it. */
struct story story_of_failure(const struct subject_report *report, const struct scenario *failure);
void story_free(const struct story *story);

#endif
