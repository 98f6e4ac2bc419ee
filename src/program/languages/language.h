/* The languages that are interpreted, each with a front end that writes the common form. */
#ifndef PROGRAM_LANGUAGES_LANGUAGE_H
#define PROGRAM_LANGUAGES_LANGUAGE_H

#include <stdbool.h>

#include "base/embedded.h"
#include "base/error.h"

/* A front end runs in a folder that holds its files and `solution.txt`, the user's text. It prints
 * the form; or it exits with 1, and on stderr says "LINE: cause", where the line may be 0. */
struct language {
    const char *name, *extension;
    const char *program, *variable; /* the environment variable may name another program */
    const char *options;            /* between spaces */
    const char *package;            /* Debian's, that has the program */
    const struct embedded *files;
    bool defines_races; /* it says what unsynchronized accesses do, so they break no rule */

    /* Or else the program is a plain compiler, and these do the rest. Their results are the
     * caller's to free: what it printed, with the user's path in it; and the form, or NULL. */
    bool (*prepare)(const char *folder, const char *text, struct error *error);
    char *(*reword)(const char *messages, const char *path);
    char *(*translate)(const char *folder, const char *text, struct error *error);
};

/* By the path's extension; NULL for any other. */
const struct language *language_of(const char *path);

#endif
