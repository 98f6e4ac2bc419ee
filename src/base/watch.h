/* Being told that files may have changed, with no polling. A file is watched by its name in its
 * folder, because many editors save by renaming a new file over the old one. */
#ifndef BASE_WATCH_H
#define BASE_WATCH_H

#include "base/error.h"

/* Zeroed, it watches nothing. */
struct watch {
    bool open;
    int descriptor;
    int *watches;
    size_t count, capacity;
    struct error failure; /* why a file is not watched; empty if all are */
};

/* The file need not exist, nor its folder. A symbolic link is watched with all that it leads to. */
void watch_add(struct watch *watch, const char *path);

/* Watch nothing. The descriptor stays open, since closing it takes the kernel a long time. */
void watch_clear(struct watch *watch);
void watch_close(struct watch *watch);

/* Readable when watch_take_changes() would be true; -1 if nothing was ever watched. */
int watch_descriptor(const struct watch *watch);

/* Whether a file, or another in its folder, was touched since the last call. If so, a name may now
 * stand for another file, so add them afresh before reading them. It does not block. */
bool watch_take_changes(struct watch *watch);

#endif
