/* A schedule as a saved file has it, written a move at a time. It is the file's last key, and the
 * only one that grows with a run, so a run keeps this text and a save only copies it. */
#ifndef MODEL_SCENARIO_SCHEDULE_TEXT_H
#define MODEL_SCENARIO_SCHEDULE_TEXT_H

#include <stddef.h>

#include "model/events/move.h"

/* It starts zeroed. */
struct schedule_text {
    char *text; /* owned; not terminated */
    size_t size, capacity;
    size_t column, moves;
};

void schedule_text_add(struct schedule_text *schedule, const struct molecule *molecule,
                       const struct move *move);

/* A copy that follows the other keys of a file. It takes `head`, which is their text. */
struct schedule_text schedule_text_after(char *head, size_t size,
                                         const struct schedule_text *schedule);

/* Close the list, and terminate the text. */
void schedule_text_end(struct schedule_text *schedule);

#endif
