/* The files to repair, from assets/exercises. A language is known by its files' extension. */
#ifndef UI_COURSE_EXERCISES_H
#define UI_COURSE_EXERCISES_H

#include "base/embedded.h"
#include "base/error.h"

/* The extension, with its dot, for a name such as "python". NULL if it has no exercises. */
const char *exercises_extension(const char *language, struct error *error);

/* In teaching order; NULL past the last. */
const struct embedded *exercises_at(const char *extension, int index);

/* The place of the exercise that has this file's name, or -1. */
int exercises_find(const char *path);

struct exercise_title {
    char text[64];
};

/* From its first line, after "Exercise N: ". */
struct exercise_title exercises_title(const struct embedded *exercise);

/* The paragraph under its title, as one line. */
struct exercise_brief {
    char text[320];
};

struct exercise_brief exercises_brief(const struct embedded *exercise);

/* The path of the first exercise: in the working folder or one just below it, or else where it
 * would be written. The caller frees it. */
char *exercises_usual_path(void);

/* Its path in the folder, for the caller to free, after writing the exercises if it is missing. */
char *exercises_provide(const char *folder, const struct embedded *exercise, struct error *error);

struct exercises_written {
    int written, kept;
};

/* Make the folder if need be, and write each exercise whose name is free there. */
bool exercises_write(const char *folder, const char *extension, struct exercises_written *count,
                     struct error *error);

#endif
