/* A run as a file for a slide, a player, a handout or a browser. It needs no terminal. */
#ifndef UI_EXPORT_EXPORT_H
#define UI_EXPORT_EXPORT_H

#include "ui/session/session.h"

enum export_format { EXPORT_SVG, EXPORT_CAST, EXPORT_TEXT, EXPORT_PAGE, EXPORT_FORMATS };

struct export_options {
    const char *path;
    enum export_format format;
    double speed;
    bool ascii;
    /* Called at each step that is run, when `last` is 0, and then at each that is drawn. */
    void (*report)(void *context, uint64_t step, uint64_t last);
    void *context;
};

/* By the extension, in any letter case. */
bool export_format_of(const char *path, enum export_format *format, struct error *error);

/* Runs a fresh session to its end, and writes the file whole or not at all. A run that is too
 * long is an ERROR_LIMIT. Sets the process's LC_CTYPE to UTF-8. */
bool export_write(struct session *session, const struct export_options *options,
                  struct error *error);

#endif
