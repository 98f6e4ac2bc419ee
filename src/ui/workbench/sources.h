/* The files that a solution is compiled from, as they were when read: its own, and the headers
 * that it includes in quotes. They are found from the text, so that it need not compile. */
#ifndef UI_WORKBENCH_SOURCES_H
#define UI_WORKBENCH_SOURCES_H

#include "base/watch.h"

struct source_file {
    char *path;
    char *text; /* NULL if it cannot be read */
};

/* Zeroed, it has none. */
struct sources {
    struct source_file *files;
    size_t count, capacity;
};

/* Each file is watched before it is read, so that no save is missed. `watch` may be NULL. */
void sources_add(struct sources *sources, const char *path, struct watch *watch);

bool sources_same(const struct sources *a, const struct sources *b);
void sources_clear(struct sources *sources);

#endif
