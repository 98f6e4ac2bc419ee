/* The three functions that a solution is called through, and what each expects. */
#ifndef PROGRAM_LOADER_ENTRIES_H
#define PROGRAM_LOADER_ENTRIES_H

#include "model/scenario/shape.h"
#include "program/libc/shim.h"
#include "program/loader/debug_info.h"

enum parameter { PARAMETER_NONE, PARAMETER_OBJECT, PARAMETER_RELEASE_H, PARAMETER_RELEASE_O };
enum { MAX_PARAMETERS = 3 };

/* Only the pointer from h2oCreate is used. RETURNS_NUMBER is any other scalar. */
enum returns { RETURNS_VOID, RETURNS_POINTER, RETURNS_NUMBER };

struct entry_point {
    uintptr_t address; /* as linked; 0 if there is no such function */
    enum parameter parameters[MAX_PARAMETERS];
    enum returns returns;
};

struct entries {
    struct entry_point create, atom[ROLES];
    bool takes_number; /* set by the caller: an atom may be given one, by a std::thread in main() */
    bool has_object;   /* there is one to give the atoms */
    size_t zeroed_size; /* of the object that --setup takes; 0 if it takes none */
    bool typed_object;  /* the type of the pointer that h2oCreate returns is known, and is: */
    Dwarf_Die object_pointer;
};

/* `entries` starts zeroed, but for `takes_number`. */
bool entries_find(struct entries *entries, const struct image *image,
                  const struct debug_info *debug, const struct shape *shape, bool runs_main,
                  struct error *error);

#endif
