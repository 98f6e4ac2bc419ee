#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"

enum file_mode { FILE_KEEP_EXISTING, FILE_REPLACE };

/* The whole file, NUL-terminated, for the caller to free; "-" is standard input.
 * NULL if it cannot be read or is longer than `limit` bytes. */
char *file_read(const char *path, size_t limit, size_t *size, struct error *error);

/* The file is written whole or not at all. */
bool file_write(const char *path, const void *data, size_t size, enum file_mode mode,
                struct error *error);

/* For a file in a folder that will be thrown away: it is not synced, and may be left half written.
 * Failure is an ERROR_LIMIT. */
bool file_write_temporary(const char *path, const char *text, struct error *error);

/* False for a folder, a pipe or a device, and if there is no such file. */
bool file_is_regular(const char *path);

/* True of a link to one as well. */
bool file_is_folder(const char *path);

/* With the folders above it. One that exists will do. */
bool file_make_folder(const char *folder, mode_t permissions, struct error *error);

/* The path of `name` in the folder, for the caller to free. */
char *file_join(const char *folder, const char *name);

/* The part after the last slash. */
const char *file_base_name(const char *path);

#endif
