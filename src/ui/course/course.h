/* Lessons in teaching order: the bundled ones, or the scenarios of a folder. */
#ifndef UI_COURSE_COURSE_H
#define UI_COURSE_COURSE_H

#include "model/scenario/scenario.h"

enum { NO_LESSON = -1 };

struct course_lesson {
    char *origin; /* as its scenario will have it: a bundled name, or a cleaned path */
    char *path;   /* NULL if it is bundled */
    char *key;    /* its name in the progress file: a bundled name, or an absolute path */
};

struct course {
    char *folder; /* cleaned; NULL for the bundled course */
    struct course_lesson *lessons;
    int count;      /* at least 1 */
    int challenges; /* how many of them, at the end, are the bundled challenges */
};

struct course *course_bundled(void);

/* The folder's .yaml and .yml files, in natural order of names: 2 comes before 10. No file is read
 * yet. NULL if the folder cannot be read or has none. */
struct course *course_of_folder(const char *folder, struct error *error);

void course_free(struct course *course);

/* By its extension. */
bool course_is_scenario_file(const char *name);

/* Whether the operand means a folder. A bundled lesson wins over a folder of the same name. */
bool course_names_folder(const char *operand);

/* Reads the lesson afresh, for the caller to free. */
struct scenario *course_load(const struct course *course, int index, struct error *error);

/* The lesson that this scenario came from, or NO_LESSON. */
int course_find(const struct course *course, const struct scenario *scenario);

#endif
