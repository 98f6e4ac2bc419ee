#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { FIRST_CHUNK = 1000, CHUNK = 1 << 16, MEBIBYTE = 1 << 20, TEMPORARY_NAMES = 100 };

char *file_read(const char *path, size_t limit, size_t *size, struct error *error)
{
    const bool piped = strcmp(path, "-") == 0;
    const char *name = piped ? "standard input" : path;
    FILE *file = piped ? stdin : fopen(path, "rbe");
    if (!file) {
        error_set(error, "cannot read %s: %s", name, strerror(errno));
        return NULL;
    }

    char *text = NULL;
    size_t capacity = 0;
    size_t length = 0;
    do {
        /* A small file should touch few pages, and a large one take few reads. */
        const size_t chunk = length < CHUNK ? length + FIRST_CHUNK : CHUNK;
        text = memory_reserve(text, &capacity, length + chunk + 1, 1);
        length += fread(text + length, 1, chunk, file);
    } while (length <= limit && !feof(file) && !ferror(file));

    bool whole = true;
    if (ferror(file))
        whole = error_set(error, "cannot read %s: %s", name, strerror(errno));
    else if (length > limit && limit % MEBIBYTE == 0)
        whole = error_set(error, "%s is larger than the limit of %zu MiB", name, limit / MEBIBYTE);
    else if (length > limit)
        whole = error_set(error, "%s is larger than the limit of %zu bytes", name, limit);
    if (!piped)
        fclose(file);
    if (!whole) {
        free(text);
        return NULL;
    }
    *size = length;
    return text;
}

/* The functions below return 0 or an errno. This one closes the descriptor. */
static int write_all(int descriptor, const char *data, size_t size)
{
    int fault = 0;
    while (size && !fault) {
        const ssize_t written = write(descriptor, data, size);
        if (written >= 0) {
            data += written;
            size -= (size_t)written;
        } else if (errno != EINTR) {
            fault = errno;
        }
    }
    if (!fault && fsync(descriptor) != 0 && errno != EINVAL)
        fault = errno;
    if (close(descriptor) != 0 && !fault)
        fault = errno;
    return fault;
}

static int publish(const char *temporary, const char *path, enum file_mode mode)
{
    if (mode == FILE_REPLACE)
        return rename(temporary, path) == 0 ? 0 : errno;
    if (link(temporary, path) == 0)
        return 0;
    /* FAT has no links, and NFS has no RENAME_NOREPLACE. */
    if (errno == EPERM && renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
        return 0;
    return errno;
}

/* `old` is the file that is replaced, whose permissions carry over; NULL leaves them to umask. */
static int write_beside(const char *path, const void *data, size_t size, enum file_mode mode,
                        const struct stat *old)
{
    const char *slash = strrchr(path, '/');
    const int folder = slash ? (int)(slash - path) + 1 : 0;
    char temporary[PATH_MAX + NAME_MAX];
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; attempt++) {
        snprintf(temporary, sizeof temporary, "%.*s.h2oviz-%d-%d", folder, path, getpid(), attempt);
        descriptor = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
        if (descriptor < 0 && (errno != EEXIST || attempt == TEMPORARY_NAMES))
            return errno;
    }
    if (old)
        fchmod(descriptor, old->st_mode & ACCESSPERMS);
    int fault = write_all(descriptor, data, size);
    if (!fault)
        fault = publish(temporary, path, mode);
    unlink(temporary);
    return fault;
}

static int write_file(const char *path, const void *data, size_t size, enum file_mode mode)
{
    struct stat old;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? write_beside(path, data, size, mode, NULL) : errno;
    if (!S_ISREG(old.st_mode)) {
        /* A device or a pipe is written to, never replaced. */
        const int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        return descriptor < 0 ? errno : write_all(descriptor, data, size);
    }
    if (mode == FILE_KEEP_EXISTING)
        return EEXIST;
    char target[PATH_MAX];
    if (access(path, W_OK) != 0 || !realpath(path, target))
        return errno;
    return write_beside(target, data, size, mode, &old);
}

bool file_write(const char *path, const void *data, size_t size, enum file_mode mode,
                struct error *error)
{
    const int fault = write_file(path, data, size, mode);
    if (fault == EEXIST)
        return error_set(error, "%s already exists", path);
    return !fault || error_set(error, "cannot write %s: %s", path, strerror(fault));
}

bool file_write_temporary(const char *path, const char *text, struct error *error)
{
    FILE *file = fopen(path, "we");
    const bool written = file && fputs(text, file) >= 0;
    return (file && fclose(file) == 0 && written) ||
           error_limit(error, "cannot write a temporary file: %s", strerror(errno));
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_make_folder(const char *folder, mode_t permissions, struct error *error)
{
    char *path = file_join(folder, "");
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        const bool failed = mkdir(path, permissions) != 0 && errno != EEXIST;
        *slash = '/';
        if (failed)
            break;
    }
    const int fault = errno;
    const bool made = access(path, F_OK) == 0;
    if (!made)
        error_set(error, "cannot make the folder %s: %s", folder,
                  strerror(fault == EEXIST ? errno : fault));
    free(path);
    return made;
}

char *file_join(const char *folder, const char *name)
{
    const size_t length = strlen(folder), size = length + strlen(name) + sizeof "./";
    char *path = memory_new(size, 1);
    snprintf(path, size, "%s%s%s", length ? folder : ".",
             length && folder[length - 1] == '/' ? "" : "/", name);
    return path;
}

const char *file_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}
