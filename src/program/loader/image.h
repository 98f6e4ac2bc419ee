/* A compiled solution as an ELF file, and a loader for it. dlopen() binds its imports to libc or to
 * a sanitizer, and the sanitizers refuse RTLD_DEEPBIND. dlmopen() and renamed imports bind rightly,
 * but need an exported symbol for each shim and run constructors at once, outside any host. */
#ifndef PROGRAM_LOADER_IMAGE_H
#define PROGRAM_LOADER_IMAGE_H

#include <gelf.h>

#include "base/error.h"
#include "base/span.h"

/* A word that the loader fills. */
struct relocation {
    uintptr_t address, addend;
    const char *import; /* NULL if the addend is an address in the image */
};

/* Addresses are as linked. */
struct image {
    Elf *elf;
    struct span whole, code, globals, constructors;
    bool thread_local_storage;
    struct relocation *relocations;
    size_t relocation_count;
};

/* `image` starts zeroed, and is to be closed even on failure. The bytes must outlive it. */
bool image_open(struct image *image, char *bytes, size_t size, struct error *error);
void image_close(const struct image *image);

/* Where a function or a variable is, static or not; 0 if it is undefined or was dropped. */
uintptr_t image_symbol(const struct image *image, const char *name);

/* For each byte of `globals`, whether it is in the gap after a variable and in no other.
 * For the caller to free. */
bool *image_gaps(const struct image *image);

/* For each byte of `code`, whether it is in a function that `chosen` accepts. Likewise to free. */
bool *image_functions(const struct image *image, bool (*chosen)(const char *symbol));

/* Whether it imports any of these, which have spaces between them. */
bool image_imports(const struct image *image, const char *names);

/* Returns where whole.start now is, or NULL. `room` is for the globals, and no less than theirs. */
char *image_map(const struct image *image, size_t room, uintptr_t (*resolve)(const char *name),
                struct error *error);

#endif
