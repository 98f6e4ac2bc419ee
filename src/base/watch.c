#include "base/watch.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

enum {
    MOST_LINKS = 40,
    FILE_EVENTS = IN_MODIFY | IN_ATTRIB,
    FOLDER_EVENTS = IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR,
};

/* False if there is no such thing. */
static bool add(struct watch *watch, const char *path, uint32_t events)
{
    const int added = inotify_add_watch(watch->descriptor, path, events | IN_MASK_ADD);
    if (added < 0 && (errno == ENOENT || errno == ENOTDIR))
        return false;
    if (added < 0) {
        error_set(&watch->failure, "cannot watch %s: %s", path,
                  errno == ENOSPC ? "too many files are being watched" : strerror(errno));
        return true;
    }
    watch->watches =
        memory_reserve(watch->watches, &watch->capacity, watch->count + 1, sizeof added);
    watch->watches[watch->count++] = added;
    return true;
}

/* Or the nearest folder above it that exists. */
static void add_folder(struct watch *watch, const char *folder)
{
    if (add(watch, folder, FOLDER_EVENTS) || strcmp(folder, ".") == 0)
        return;
    char *copy = memory_string(folder);
    add_folder(watch, dirname(copy));
    free(copy);
    add(watch, folder, FOLDER_EVENTS); /* it may have been made meanwhile */
}

static void add_name(struct watch *watch, const char *path, int links)
{
    char *copy = memory_string(path), target[PATH_MAX] = "";
    const char *folder = dirname(copy);
    add_folder(watch, folder);
    if (links < MOST_LINKS && readlink(path, target, sizeof target - 1) > 0) {
        char *next = *target == '/' ? memory_string(target) : file_join(folder, target);
        add_name(watch, next, links + 1);
        free(next);
    }
    free(copy);
}

void watch_add(struct watch *watch, const char *path)
{
    if (!watch->open)
        watch->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    watch->open = watch->descriptor >= 0;
    if (!watch->open) {
        error_set(&watch->failure, "cannot watch %s: %s", path, strerror(errno));
        return;
    }
    add_name(watch, path, 0);
    add(watch, path, FILE_EVENTS);
}

void watch_clear(struct watch *watch)
{
    while (watch->count)
        inotify_rm_watch(watch->descriptor, watch->watches[--watch->count]);
    watch_take_changes(watch); /* each removal is an event */
    *watch->failure.text = '\0';
}

void watch_close(struct watch *watch)
{
    if (watch->open)
        close(watch->descriptor);
    free(watch->watches);
    *watch = (struct watch){ .open = false };
}

int watch_descriptor(const struct watch *watch)
{
    return watch->open ? watch->descriptor : -1;
}

bool watch_take_changes(struct watch *watch)
{
    char events[sizeof(struct inotify_event) + PATH_MAX];
    bool any = false;
    while (watch->open && read(watch->descriptor, events, sizeof events) > 0)
        any = true;
    return any;
}
