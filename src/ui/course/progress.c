/* Progress only grows, so two copies agree by merging: a writer takes the lock, reads the file
 * again, adds its own records and renames a whole new file into place. A reader needs no lock. */
#include "ui/course/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

enum { FORMAT_VERSION = 1, MOST_BYTES = 16 << 20, LOCK_TRIES = 500, LOCK_PAUSE_MS = 2 };

static const char *const sections[PROGRESS_KINDS] = { "lessons", "challenges", "exercises" };

struct progress {
    char *folder;
    char file[PATH_MAX], lock[PATH_MAX];
    json_t *known; /* a document, as the file would hold it */
    bool unsaved;
    struct error problem; /* its text is empty if there is none */
};

char *progress_usual_folder(void)
{
    /* The XDG specification says to ignore a relative path. */
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    char folder[PATH_MAX];
    if (state && *state == '/')
        snprintf(folder, sizeof folder, "%s/h2oviz", state);
    else if (home && *home == '/')
        snprintf(folder, sizeof folder, "%s/.local/state/h2oviz", home);
    else
        return NULL;
    return memory_string(folder);
}

static json_t *empty_document(void)
{
    return memory_checked(json_pack("{si}", "version", FORMAT_VERSION));
}

static json_t *member(json_t *object, const char *name)
{
    if (!json_object_get(object, name))
        json_object_set_new(object, name, json_object());
    return json_object_get(object, name);
}

static uint64_t steps_of(const json_t *record)
{
    return (uint64_t)json_integer_value(json_object_get(record, "steps"));
}

/* True if the document changed. */
static bool add_record(json_t *document, enum progress_kind kind, const char *name, uint64_t steps)
{
    json_t *section = member(document, sections[kind]);
    const bool first = !json_object_get(section, name);
    json_t *record = member(section, name);
    const bool best = steps && (!steps_of(record) || steps < steps_of(record));
    if (best)
        json_object_set_new(record, "steps", json_integer((json_int_t)steps));
    return first || best;
}

static void merge(json_t *into, json_t *from)
{
    for (enum progress_kind kind = 0; kind < PROGRESS_KINDS; kind++) {
        const char *name;
        json_t *record;
        member(into, sections[kind]);
        json_object_foreach(json_object_get(from, sections[kind]), name, record)
            add_record(into, kind, name, steps_of(record));
    }
}

static bool is_well_formed(json_t *document)
{
    if (json_integer_value(json_object_get(document, "version")) != FORMAT_VERSION)
        return false;
    for (enum progress_kind kind = 0; kind < PROGRESS_KINDS; kind++) {
        json_t *section = json_object_get(document, sections[kind]), *record;
        const char *name;
        if (section && !json_is_object(section))
            return false;
        json_object_foreach(section, name, record)
        {
            const json_t *steps = json_object_get(record, "steps");
            if (!json_is_object(record) || (steps && json_integer_value(steps) < 1))
                return false;
        }
    }
    return true;
}

/* A missing file is an empty one. NULL if the file must be left alone. */
static json_t *read_document(const char *path, struct error *error)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (!exists && errno == ENOENT)
        return empty_document();
    if (exists && !S_ISREG(status.st_mode)) {
        error_set(error, "%s is not a file", path);
        return NULL;
    }
    size_t size = 0;
    char *text = file_read(path, MOST_BYTES, &size, error);
    if (!text)
        return NULL;
    /* An editor may add a byte order mark, and an emptied file has nothing to lose. */
    const size_t start = text_starts_with(text, "\ufeff") ? strlen("\ufeff") : 0;
    const bool empty = start + strspn(text + start, " \t\r\n") == size;
    json_error_t fault = { .line = 0 };
    json_t *document = empty
                           ? empty_document()
                           : json_loadb(text + start, size - start, JSON_REJECT_DUPLICATES, &fault);
    free(text);
    if (is_well_formed(document))
        return document;
    if (json_integer_value(json_object_get(document, "version")) > FORMAT_VERSION)
        error_set(error, "%s is from a newer h2oviz", path);
    else if (!document)
        error_set(error, "%s is damaged at line %d; mend it or delete it", path, fault.line);
    else
        error_set(error, "%s is damaged; mend it or delete it", path);
    json_decref(document);
    return NULL;
}

/* The wait is bounded, because the holder may have been stopped. Returns a descriptor, or -1. */
static int take_lock(const char *path, struct error *error)
{
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    for (int tries = 0; lock >= 0 && tries < LOCK_TRIES; tries++) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        if (errno != EWOULDBLOCK)
            break;
        poll(NULL, 0, LOCK_PAUSE_MS);
    }
    error_set(error, "cannot lock %s: %s", path, strerror(errno));
    if (lock >= 0)
        close(lock);
    return -1;
}

static bool write_document(const json_t *document, const char *path, struct error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    json_dumpf(document, out, JSON_INDENT(2));
    fputc('\n', out);
    fclose(out);
    const bool written = file_write(path, text, size, FILE_REPLACE, error);
    free(text);
    return written;
}

static void save(struct progress *progress)
{
    if (!progress->folder || !progress->unsaved)
        return;
    *progress->problem.text = '\0';
    struct error unused; /* a failure shows when the lock is opened */
    file_make_folder(progress->folder, S_IRWXU, &unused);
    const int lock = take_lock(progress->lock, &progress->problem);
    if (lock < 0)
        return;
    json_t *stored = read_document(progress->file, &progress->problem);
    if (stored) {
        merge(stored, progress->known);
        progress->unsaved = !write_document(stored, progress->file, &progress->problem);
        json_decref(progress->known);
        progress->known = stored;
    }
    close(lock);
}

void progress_refresh(struct progress *progress)
{
    if (!progress->folder)
        return;
    if (!progress->unsaved)
        *progress->problem.text = '\0';
    json_t *stored = read_document(progress->file, &progress->problem);
    merge(progress->known, stored);
    json_decref(stored);
}

struct progress *progress_open(const char *folder)
{
    struct progress *progress = memory_new(1, sizeof *progress);
    progress->known = empty_document();
    progress->folder = memory_string(folder);
    if (folder) {
        snprintf(progress->file, sizeof progress->file, "%s/progress.json", folder);
        snprintf(progress->lock, sizeof progress->lock, "%s/progress.lock", folder);
    }
    progress_refresh(progress);
    return progress;
}

void progress_close(struct progress *progress)
{
    save(progress);
    json_decref(progress->known);
    free(progress->folder);
    free(progress);
}

void progress_finish(struct progress *progress, enum progress_kind kind, const char *name,
                     uint64_t steps)
{
    if (!add_record(progress->known, kind, name, steps))
        return;
    progress->unsaved = true;
    save(progress);
}

static const json_t *find_record(const struct progress *progress, enum progress_kind kind,
                                 const char *name)
{
    return json_object_get(json_object_get(progress->known, sections[kind]), name);
}

bool progress_finished(const struct progress *progress, enum progress_kind kind, const char *name)
{
    return find_record(progress, kind, name) != NULL;
}

uint64_t progress_best_steps(const struct progress *progress, enum progress_kind kind,
                             const char *name)
{
    return steps_of(find_record(progress, kind, name));
}

const char *progress_problem(const struct progress *progress)
{
    return *progress->problem.text ? progress->problem.text : NULL;
}
