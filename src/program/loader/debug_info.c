#include "program/loader/debug_info.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static void add_entry(struct debug_entries *entries, struct debug_entry entry)
{
    entries->items =
        memory_reserve(entries->items, &entries->capacity, entries->count + 1, sizeof entry);
    entries->items[entries->count++] = entry;
}

static uintptr_t fixed_address(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *location = NULL;
    size_t steps = 0;
    const bool located =
        dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &location, &steps) == 0;
    return located && steps == 1 && location->atom == DW_OP_addr ? location->number : 0;
}

static void list_entries(struct debug_info *debug, Dwarf_Die *scope, const struct image *image)
{
    Dwarf_Die die;
    FOR_EACH_CHILD (die, scope) {
        const int tag = dwarf_tag(&die);
        Dwarf_Addr start = tag == DW_TAG_variable ? fixed_address(&die) : 0, end = 0;
        if (span_holds(image->globals, start))
            add_entry(&debug->variables, (struct debug_entry){ die, { start, start } });
        if (tag == DW_TAG_subprogram && dwarf_lowpc(&die, &start) == 0 &&
            dwarf_highpc(&die, &end) == 0 && span_holds(image->code, start))
            add_entry(&debug->functions, (struct debug_entry){ die, { start, end } });
        list_entries(debug, &die, image);
    }
}

bool debug_info_open(struct debug_info *debug, const struct image *image, struct error *error)
{
    debug->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    if (dwarf_get_units(debug->dwarf, NULL, &unit, NULL, NULL, &debug->unit, NULL) != 0)
        return error_set(error, "was compiled without debug information: %s", dwarf_errmsg(-1));
    list_entries(debug, &debug->unit, image);
    return true;
}

void debug_info_close(const struct debug_info *debug)
{
    free(debug->functions.items);
    free(debug->variables.items);
    dwarf_end(debug->dwarf);
}

int *debug_info_lines(const struct debug_info *debug, struct span code, const char *file)
{
    int *lines = memory_new(code.end - code.start + 1, sizeof *lines);
    Dwarf_Die unit = debug->unit;
    for (uintptr_t address = code.start; address < code.end; address++) {
        Dwarf_Line *row = dwarf_getsrc_die(&unit, address);
        const char *source = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
        if (source && strcmp(basename(source), basename(file)) == 0)
            dwarf_lineno(row, &lines[address - code.start]);
    }
    return lines;
}

bool debug_info_function(const struct debug_info *debug, uintptr_t address, Dwarf_Die *function)
{
    for (size_t i = 0; i < debug->functions.count; i++)
        if (span_holds(debug->functions.items[i].span, address)) {
            *function = debug->functions.items[i].die;
            return true;
        }
    return false;
}

bool debug_info_type(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) != NULL;
}

int debug_info_bare_type(Dwarf_Die *die, Dwarf_Die *type)
{
    return debug_info_type(die, type) && dwarf_peel_type(type, type) == 0 ? dwarf_tag(type) : 0;
}

bool debug_info_is_aggregate(Dwarf_Die *die)
{
    Dwarf_Die type;
    const int tag = debug_info_bare_type(die, &type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type;
}

static bool is_array_of(Dwarf_Die *member, size_t length)
{
    Dwarf_Die array, range;
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    if (debug_info_bare_type(member, &array) != DW_TAG_array_type ||
        dwarf_child(&array, &range) != 0)
        return false;
    if (dwarf_formudata(dwarf_attr(&range, DW_AT_count, &attribute), &number) == 0)
        return number == length;
    return dwarf_formudata(dwarf_attr(&range, DW_AT_upper_bound, &attribute), &number) == 0 &&
           number + 1 == length;
}

static bool is_from_library(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die), *file = dwarf_decl_file(die);
    if (dwarf_tag(die) == DW_TAG_namespace)
        return name && (strcmp(name, "std") == 0 || text_starts_with(name, "__"));
    return file && strstr(file, "/include/") && text_starts_with(file, "/usr/");
}

static const char *last_array_in(Dwarf_Die *scope, size_t length)
{
    const char *last = NULL;
    Dwarf_Die die;
    FOR_EACH_CHILD (die, scope) {
        if (dwarf_tag(&die) == DW_TAG_member && !dwarf_hasattr(&die, DW_AT_declaration) &&
            !(last && dwarf_tag(scope) == DW_TAG_union_type))
            last = is_array_of(&die, length) ? dwarf_diename(&die) : NULL;
        const char *inner =
            dwarf_haschildren(&die) && !is_from_library(&die) ? last_array_in(&die, length) : NULL;
        if (inner)
            return inner;
    }
    return last;
}

const char *debug_info_last_array(const struct debug_info *debug, size_t length)
{
    Dwarf_Die unit = debug->unit;
    return last_array_in(&unit, length);
}
