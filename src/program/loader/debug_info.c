#include "program/loader/debug_info.h"

#include <dwarf.h>
#include <string.h>

#include "base/memory.h"

bool debug_open(struct debug *debug, const struct image *image, struct error *error)
{
    debug->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    return dwarf_get_units(debug->dwarf, NULL, &unit, NULL, NULL, &debug->unit, NULL) == 0 ||
           error_set(error, "was compiled without debug information: %s", dwarf_errmsg(-1));
}

void debug_close(const struct debug *debug)
{
    dwarf_end(debug->dwarf);
}

int *debug_lines(const struct debug *debug, struct span code, const char *file)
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

bool debug_function(const struct debug *debug, const char *name, Dwarf_Die *function)
{
    Dwarf_Die unit = debug->unit;
    for (bool more = debug_first(&unit, function); more; more = debug_next(function)) {
        const char *own = dwarf_diename(function);
        if (dwarf_tag(function) == DW_TAG_subprogram && own && strcmp(own, name) == 0 &&
            !dwarf_hasattr(function, DW_AT_declaration))
            return true;
    }
    return false;
}

bool debug_type(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) != NULL;
}

int debug_bare_type(Dwarf_Die *die, Dwarf_Die *type)
{
    return debug_type(die, type) && dwarf_peel_type(type, type) == 0 ? dwarf_tag(type) : 0;
}

bool debug_is_aggregate(Dwarf_Die *die)
{
    Dwarf_Die type;
    const int tag = debug_bare_type(die, &type);
    return tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}
