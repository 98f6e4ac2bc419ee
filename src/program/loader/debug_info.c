#include "program/loader/debug_info.h"

#include <dwarf.h>
#include <string.h>

#include "base/memory.h"

bool debug_info_open(struct debug_info *debug, const struct image *image, struct error *error)
{
    debug->dwarf = dwarf_begin_elf(image->elf, DWARF_C_READ, NULL);
    Dwarf_CU *unit = NULL;
    return dwarf_get_units(debug->dwarf, NULL, &unit, NULL, NULL, &debug->unit, NULL) == 0 ||
           error_set(error, "was compiled without debug information: %s", dwarf_errmsg(-1));
}

void debug_info_close(const struct debug_info *debug)
{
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

bool debug_info_function(const struct debug_info *debug, const char *name, Dwarf_Die *function)
{
    Dwarf_Die unit = debug->unit, die;
    FOR_EACH_CHILD (die, &unit) {
        const char *own = dwarf_diename(&die);
        *function = die;
        if (dwarf_tag(&die) == DW_TAG_subprogram && own && strcmp(own, name) == 0 &&
            !dwarf_hasattr(&die, DW_AT_declaration))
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
    return tag == DW_TAG_structure_type || tag == DW_TAG_union_type;
}
