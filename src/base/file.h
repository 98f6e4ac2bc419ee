#ifndef BASE_FILE_H
#define BASE_FILE_H

#include <stddef.h>

#include "base/error.h"

enum file_mode { FILE_KEEP_EXISTING, FILE_REPLACE };

/* The whole file, NUL-terminated, for the caller to free; "-" is standard input.
 * NULL if it cannot be read or is longer than `limit` bytes. */
char *file_read(const char *path, size_t limit, size_t *size, struct error *error);

/* The file is written whole or not at all. */
bool file_write(const char *path, const void *data, size_t size, enum file_mode mode,
                struct error *error);

#endif
