/* What the learner has finished, kept between runs. assets/docs/courses.md has the format.
 * Nothing here fails: what cannot be written is still remembered until the program ends. */
#ifndef UI_COURSE_PROGRESS_H
#define UI_COURSE_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

enum progress_kind { PROGRESS_LESSON, PROGRESS_CHALLENGE, PROGRESS_EXERCISE, PROGRESS_KINDS };

struct progress;

/* $XDG_STATE_HOME/h2oviz, or else ~/.local/state/h2oviz, for the caller to free. NULL if the
 * environment gives neither. */
char *progress_usual_folder(void);

/* Reads the folder's file, and creates nothing. With no folder, nothing is read or written. */
struct progress *progress_open(const char *folder);

/* Tries once more to write what could not be written. */
void progress_close(struct progress *progress);

/* Take in what other copies of the program have written since. */
void progress_refresh(struct progress *progress);

/* Record it, and write the file if that is news. `steps` is 0 where steps are not counted; the
 * lowest count is kept. Names are UTF-8. Waits up to a second for another copy's write. */
void progress_finish(struct progress *progress, enum progress_kind kind, const char *name,
                     uint64_t steps);

bool progress_finished(const struct progress *progress, enum progress_kind kind, const char *name);

/* 0 if none is recorded. */
uint64_t progress_best_steps(const struct progress *progress, enum progress_kind kind,
                             const char *name);

/* Why progress is not being kept, or NULL. */
const char *progress_problem(const struct progress *progress);

#endif
