#include "base/temporary.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "base/clock.h"
#include "base/duration.h"
#include "base/signals.h"

enum { REMOVAL_TRIES = 100, REMOVAL_INTERVAL = 10 * MILLISECOND };

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

/* A writer that is being killed may add one more file. */
static void remove_tree(const char *path)
{
    const struct timespec interval = clock_span(REMOVAL_INTERVAL);
    for (int i = 0; i < REMOVAL_TRIES; i++) {
        nftw(path, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
        if (remove(path) == 0 || errno != ENOTEMPTY)
            return;
        nanosleep(&interval, NULL);
    }
}

static void run_cleaner(int socket, void *context)
{
    struct temporary *folder = context;
    /* It must outlive its parent, which may be killed while both are stopped. */
    prctl(PR_SET_PDEATHSIG, (unsigned long)SIGCONT, 0UL, 0UL, 0UL);
    const int failure = mkdtemp(folder->path) ? 0 : errno;
    child_send(socket, &failure, sizeof failure);
    if (failure)
        return;
    child_send(socket, folder->path, sizeof folder->path);
    pid_t writer = 0;
    for (pid_t named; child_receive(socket, &named, sizeof named);)
        writer = named;
    if (writer)
        kill(-writer, SIGKILL);
    remove_tree(folder->path);
}

static void dismiss_cleaner(struct temporary *folder)
{
    signals_forget_cleaner(folder->cleaner.socket);
    child_reap(&folder->cleaner, false);
}

bool temporary_open(struct temporary *folder, struct error *error)
{
    const char *parent = getenv("TMPDIR");
    parent = parent && parent[0] == '/' ? parent : "/tmp";
    *folder = (struct temporary){ .path = "" };
    snprintf(folder->path, sizeof folder->path, "%s/h2oviz-XXXXXX", parent);
    if (!child_start(&folder->cleaner, run_cleaner, folder, CHILD_SILENT, error))
        return false;
    const int socket = folder->cleaner.socket;
    signals_track_cleaner(socket);
    int failure = 0;
    if (child_receive(socket, &failure, sizeof failure) && !failure &&
        child_receive(socket, folder->path, sizeof folder->path))
        return true;
    dismiss_cleaner(folder);
    return error_limit(error, "cannot make a folder in %s: %s", parent,
                       strerror(failure ? failure : ECHILD));
}

void temporary_close(struct temporary *folder)
{
    remove_tree(folder->path);
    dismiss_cleaner(folder);
}

bool temporary_set_writer(const struct temporary *folder, pid_t group)
{
    return child_send(folder->cleaner.socket, &group, sizeof group);
}
