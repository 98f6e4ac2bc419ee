#include "program/loader/entries.h"

#include <dwarf.h>
#include <string.h>

static const char *const atom_functions[ROLES] = { "hydrogen", "oxygen" };

static void note_object_type(struct entries *entries, Dwarf_Die *pointer)
{
    Dwarf_Die target;
    if (!entries->typed_object && debug_info_bare_type(pointer, &target)) {
        entries->typed_object = true;
        entries->object_pointer = *pointer;
    }
}

/* A callback whose name has "hydrogen" or "oxygen" in it is that release; any other is
 * `own_release`. That is PARAMETER_NONE for h2oCreate, which cannot be given the object. */
static enum parameter classify(Dwarf_Die *parameter, enum parameter own_release)
{
    Dwarf_Die pointer, target;
    if (debug_info_bare_type(parameter, &pointer) != DW_TAG_pointer_type)
        return PARAMETER_NONE;
    if (debug_info_bare_type(&pointer, &target) != DW_TAG_subroutine_type)
        return own_release == PARAMETER_NONE ? PARAMETER_NONE : PARAMETER_OBJECT;
    const char *name = dwarf_diename(parameter);
    if (name && strcasestr(name, atom_functions[HYDROGEN]))
        return PARAMETER_RELEASE_H;
    return name && strcasestr(name, atom_functions[OXYGEN]) ? PARAMETER_RELEASE_O : own_release;
}

static bool read_parameters(struct entries *entries, struct entry_point *entry, Dwarf_Die *function,
                            enum parameter own_release, struct error *error)
{
    int count = 0;
    unsigned seen = 0;
    Dwarf_Die parameter, pointer, target;
    FOR_EACH_CHILD (parameter, function) {
        if (dwarf_tag(&parameter) != DW_TAG_formal_parameter)
            continue;
        const enum parameter kind = classify(&parameter, own_release);
        const char *name = dwarf_diename(&parameter);
        if (kind == PARAMETER_NONE || (seen & 1U << kind))
            return error_set(error,
                             "%s() has a parameter \"%s\" that cannot be supplied: only the "
                             "object from h2oCreate() and a release function can",
                             dwarf_diename(function), name ? name : "");
        seen |= 1U << kind;
        entry->parameters[count++] = kind;
        if (kind != PARAMETER_OBJECT || !debug_info_bare_type(&parameter, &pointer))
            continue;
        if (entries->create.returns != RETURNS_POINTER && debug_info_bare_type(&pointer, &target))
            return error_set(error,
                             "%s() takes an object, but there is no h2oCreate() to return it",
                             dwarf_diename(function));
        note_object_type(entries, &pointer);
    }
    return true;
}

static bool find(struct entry_point *entry, const struct image *image,
                 const struct debug_info *debug, const char *name, Dwarf_Die *function)
{
    const uintptr_t address = image_symbol(image, name);
    if (!span_holds(image->code, address) || !debug_info_function(debug, name, function))
        return false;
    Dwarf_Die result;
    const int tag = debug_info_bare_type(function, &result);
    entry->address = address;
    entry->returns = !tag                         ? RETURNS_VOID
                     : tag == DW_TAG_pointer_type ? RETURNS_POINTER
                                                  : RETURNS_NUMBER;
    return true;
}

bool entries_find(struct entries *entries, const struct image *image,
                  const struct debug_info *debug, struct error *error)
{
    Dwarf_Die function, result;
    if (find(&entries->create, image, debug, "h2oCreate", &function)) {
        if (debug_info_is_aggregate(&function))
            return error_set(error, "h2oCreate() must return a pointer to its object, not a copy");
        if (debug_info_bare_type(&function, &result) == DW_TAG_pointer_type)
            note_object_type(entries, &result);
        if (!read_parameters(entries, &entries->create, &function, PARAMETER_NONE, error))
            return false;
    }
    for (int role = 0; role < ROLES; role++) {
        struct entry_point *entry = &entries->atom[role];
        if (!find(entry, image, debug, atom_functions[role], &function))
            return error_set(error,
                             "defines no function %s(); a solution has h2oCreate(), "
                             "hydrogen() and oxygen()",
                             atom_functions[role]);
        if (debug_info_is_aggregate(&function))
            return error_set(error, "%s() must not return a struct", atom_functions[role]);
        if (!read_parameters(entries, entry, &function,
                             role == HYDROGEN ? PARAMETER_RELEASE_H : PARAMETER_RELEASE_O, error))
            return false;
    }
    return true;
}
