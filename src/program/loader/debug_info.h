/* What a solution's debug information says of its lines, functions and types. */
#ifndef PROGRAM_LOADER_DEBUG_INFO_H
#define PROGRAM_LOADER_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "program/loader/image.h"

struct debug {
    Dwarf *dwarf;
    Dwarf_Die unit;
};

/* A loop over children: `for (bool more = debug_first(...); more; more = debug_next(...))`. */
static inline bool debug_first(Dwarf_Die *parent, Dwarf_Die *child)
{
    return dwarf_child(parent, child) == 0;
}

static inline bool debug_next(Dwarf_Die *child)
{
    return dwarf_siblingof(child, child) == 0;
}

/* `debug` starts zeroed, and is to be closed even on failure. */
bool debug_open(struct debug *debug, const struct image *image, struct error *error);
void debug_close(const struct debug *debug);

/* A line of the named file, or 0, for each byte of `code`. For the caller to free. */
int *debug_lines(const struct debug *debug, struct span code, const char *file);

/* The definition of a function. */
bool debug_function(const struct debug *debug, const char *name, Dwarf_Die *function);

/* The type that `die` has, returns or points to, as declared. False for void. */
bool debug_type(Dwarf_Die *die, Dwarf_Die *type);

/* The same without its typedefs and qualifiers. Returns its tag, or 0 for void. */
int debug_bare_type(Dwarf_Die *die, Dwarf_Die *type);

/* Whether that type is a struct or a union. */
bool debug_is_aggregate(Dwarf_Die *die);

#endif
