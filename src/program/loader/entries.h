/* The three functions that a solution is called through, and what each expects. */
#ifndef PROGRAM_LOADER_ENTRIES_H
#define PROGRAM_LOADER_ENTRIES_H

#include "program/libc/shim.h"
#include "program/loader/debug_info.h"

enum parameter { PARAMETER_NONE, PARAMETER_OBJECT, PARAMETER_RELEASE_H, PARAMETER_RELEASE_O };
enum { MAX_PARAMETERS = 3 };

struct entry {
    uintptr_t address; /* as linked; 0 if there is no such function */
    enum parameter parameters[MAX_PARAMETERS];
};

struct entries {
    struct entry create, atom[ROLES];
    bool has_object;   /* h2oCreate returns a pointer */
    bool typed_object; /* and this is known to be its type: */
    Dwarf_Die object_pointer;
};

/* `entries` starts zeroed. */
bool entries_find(struct entries *entries, const struct image *image, const struct debug *debug,
                  struct error *error);

#endif
