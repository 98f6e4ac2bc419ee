/* What a solution's debug information says of its lines, functions and types. */
#ifndef PROGRAM_LOADER_DEBUG_INFO_H
#define PROGRAM_LOADER_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "program/loader/image.h"

struct debug_entry {
    Dwarf_Die die;
    struct span span; /* as linked; only the start, for a variable */
};

struct debug_entries {
    struct debug_entry *items;
    size_t count, capacity;
};

struct debug_info {
    Dwarf *dwarf;
    Dwarf_Die unit;
    /* Those that were linked, from whatever scope: globals, and the statics inside functions. */
    struct debug_entries functions, variables;
};

/* A loop that sets the Dwarf_Die `child` to each child of *parent. */
#define FOR_EACH_CHILD(child, parent)                                                              \
    for (int end_##child = dwarf_child(parent, &(child)); !end_##child;                            \
         end_##child = dwarf_siblingof(&(child), &(child)))

/* `debug` starts zeroed, and is to be closed even on failure. */
bool debug_info_open(struct debug_info *debug, const struct image *image, struct error *error);
void debug_info_close(const struct debug_info *debug);

/* A line of the named file, or 0, for each byte of `code`. For the caller to free. */
int *debug_info_lines(const struct debug_info *debug, struct span code, const char *file);

/* The function that has this address, as linked. */
bool debug_info_function(const struct debug_info *debug, uintptr_t address, Dwarf_Die *function);

/* The name of an array of this length that ends one of the file's own structs; or NULL. By an old
 * idiom, one of 0 or 1 elements has whatever length was allocated. */
const char *debug_info_last_array(const struct debug_info *debug, size_t length);

/* The type that `die` has, returns or points to, as declared. False for void. */
bool debug_info_type(Dwarf_Die *die, Dwarf_Die *type);

/* The same without its typedefs and qualifiers. Returns its tag, or 0 for void. */
int debug_info_bare_type(Dwarf_Die *die, Dwarf_Die *type);

/* Whether that type is a struct, a class or a union. */
bool debug_info_is_aggregate(Dwarf_Die *die);

#endif
