/* The files to repair, from assets/exercises. A language is known by its files' extension. */
#ifndef UI_COURSE_EXERCISES_H
#define UI_COURSE_EXERCISES_H

#include "base/embedded.h"
#include "base/error.h"

/* The extension, with its dot, for a name such as "python". NULL if it has no exercises. */
const char *exercises_extension(const char *language, struct error *error);

/* In teaching order; NULL past the last. */
const struct embedded *exercises_at(const char *extension, int index);

struct exercises_written {
    int written, kept;
};

/* Make the folder if need be, and write each exercise whose name is free there. */
bool exercises_write(const char *folder, const char *extension, struct exercises_written *count,
                     struct error *error);

#endif
