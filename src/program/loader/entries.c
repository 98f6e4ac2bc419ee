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
static enum parameter classify(Dwarf_Die *parameter, enum parameter own_release, bool takes_number)
{
    Dwarf_Die pointer, target;
    const int tag = debug_info_bare_type(parameter, &pointer);
    if (tag != DW_TAG_pointer_type)
        return takes_number && tag == DW_TAG_base_type ? PARAMETER_OBJECT : PARAMETER_NONE;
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
        const enum parameter kind = classify(&parameter, own_release, entries->takes_number);
        const char *name = dwarf_diename(&parameter);
        if (kind == PARAMETER_NONE || (seen & 1U << kind))
            return error_set(error,
                             "%s() has a parameter \"%s\" that cannot be supplied: only the "
                             "object from h2oCreate() and a release function can",
                             dwarf_diename(function), name ? name : "");
        seen |= 1U << kind;
        entry->parameters[count++] = kind;
        if (kind != PARAMETER_OBJECT ||
            debug_info_bare_type(&parameter, &pointer) != DW_TAG_pointer_type)
            continue;
        if (!entries->has_object && debug_info_bare_type(&pointer, &target))
            return error_set(error,
                             "%s() takes an object, but there is no h2oCreate() to return it, and "
                             "no --setup that takes it",
                             dwarf_diename(function));
        note_object_type(entries, &pointer);
    }
    return true;
}

static bool find(struct entry_point *entry, const struct image *image,
                 const struct debug_info *debug, const char *name, Dwarf_Die *function)
{
    const uintptr_t address = image_symbol(image, name);
    if (!span_holds(image->code, address) || !debug_info_function(debug, address, function))
        return false;
    Dwarf_Die result;
    const int tag = debug_info_bare_type(function, &result);
    entry->address = address;
    entry->returns = !tag                         ? RETURNS_VOID
                     : tag == DW_TAG_pointer_type ? RETURNS_POINTER
                                                  : RETURNS_NUMBER;
    return true;
}

/* Whether the function's one parameter points to an object, whose size is then noted. */
static bool take_zeroed_object(struct entries *entries, Dwarf_Die *function)
{
    Dwarf_Die parameter, pointer, target;
    Dwarf_Word size = 0;
    int count = 0;
    FOR_EACH_CHILD (parameter, function)
        if (dwarf_tag(&parameter) == DW_TAG_formal_parameter && count++ == 0 &&
            debug_info_bare_type(&parameter, &pointer) == DW_TAG_pointer_type &&
            debug_info_bare_type(&pointer, &target))
            dwarf_aggregate_size(&target, &size);
    if (count != 1 || size == 0)
        return false;
    entries->zeroed_size = size;
    entries->has_object = true;
    note_object_type(entries, &pointer);
    return true;
}

bool entries_find(struct entries *entries, const struct image *image,
                  const struct debug_info *debug, const struct shape *shape, bool runs_main,
                  struct error *error)
{
    Dwarf_Die function, result;
    const char *set_up = shape_function(shape, SHAPE_SETUP);
    const bool named = *shape->parts[SHAPE_SETUP];
    const bool found = find(&entries->create, image, debug, set_up, &function);
    if (named && !found)
        return error_set(error, "defines no function %s()", set_up);
    entries->has_object = runs_main || entries->create.returns == RETURNS_POINTER;
    if (named && take_zeroed_object(entries, &function))
        entries->create.parameters[0] = PARAMETER_OBJECT;
    else if (found) {
        if (debug_info_is_aggregate(&function))
            return error_set(error, "%s() must return a pointer to its object, not a copy", set_up);
        if (debug_info_bare_type(&function, &result) == DW_TAG_pointer_type)
            note_object_type(entries, &result);
        if (!read_parameters(entries, &entries->create, &function, PARAMETER_NONE, error))
            return false;
    }
    for (int role = 0; role < ROLES; role++) {
        struct entry_point *entry = &entries->atom[role];
        const char *name = shape_function(shape, role == HYDROGEN ? SHAPE_HYDROGEN : SHAPE_OXYGEN);
        if (!find(entry, image, debug, name, &function))
            return error_set(error, "defines no function %s()", name);
        if (debug_info_is_aggregate(&function))
            return error_set(error, "%s() must not return a struct", name);
        if (!read_parameters(entries, entry, &function,
                             role == HYDROGEN ? PARAMETER_RELEASE_H : PARAMETER_RELEASE_O, error))
            return false;
    }
    return true;
}
